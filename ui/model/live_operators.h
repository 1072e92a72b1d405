// Keeps the editor's library in step with the operator files. A file that stops parsing or compiling costs nothing: its
// last good version stays in use, and the error is shown.
#pragma once

#include "ui/model/editor.h"
#include "ui/model/folder_watch.h"

#include <map>
#include <memory>
#include <string>

namespace pragmatte {

class LiveOperators {
public:
    explicit LiveOperators(Editor& editor);

    /// Looks at the files now. Changes that another machine makes on a file server bring no notice.
    void refresh() const { watch_.poke(); }

private:
    using Errors = std::map<std::string, std::string, std::less<>>;

    struct Rejected {
        OperatorHandle broken;
        std::string error;
    };

    void reload();
    void watch_files() const;
    Errors errors() const;
    void publish(std::shared_ptr<const Library> library, const Errors& errors, const std::vector<std::string>& changed);

    Editor& editor_;
    std::weak_ptr<Engine> engine_;
    /// These three belong to the watch's thread.
    Library on_disk_;
    std::shared_ptr<const Library> in_use_;
    std::map<std::string, Rejected> rejected_;

    FolderWatch watch_;
};

} // namespace pragmatte
