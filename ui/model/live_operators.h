// Keeps the editor's library in step with the operator files. A file that stops parsing or compiling costs nothing: its
// last good version stays in use, and the error is shown.
#pragma once

#include "ui/model/editor.h"
#include "ui/model/folder_watch.h"
#include "ui/model/worker.h"

#include <map>
#include <memory>
#include <string>

namespace pragmatte {

class LiveOperators {
public:
    explicit LiveOperators(Editor& editor);

    /// Looks at the files now. Changes that another machine makes on a file server bring no notice.
    void refresh();

private:
    using Errors = std::map<std::string, std::string, std::less<>>;

    struct Rejected {
        OperatorHandle broken;
        std::string error;
    };

    void reload(Renderer& renderer);
    void watch_files() const;
    Errors errors() const;
    void publish(std::shared_ptr<const Library> library, const Errors& errors, const std::vector<std::string>& changed);

    Editor& editor_;
    /// These three are the worker's.
    Library on_disk_;
    std::shared_ptr<const Library> in_use_;
    std::map<std::string, Rejected> rejected_;

    FolderWatch watch_;
    Worker worker_;
};

} // namespace pragmatte
