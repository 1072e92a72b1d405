#include "ui/model/autosave.h"

#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/graph/graph_file.h"

#include <fmt/core.h>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <random>
#include <utility>

namespace pragmatte {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view origin_key = "autosave_of";
constexpr std::chrono::seconds delay{1};

std::string lock_file(const std::string& autosave_file)
{
    return autosave_file + ".lock";
}

void remove_file(const std::string& file)
{
    std::error_code ignored;
    fs::remove(file, ignored);
}

bool is_in_use(const std::string& autosave_file)
{
    const int lock = open(lock_file(autosave_file).c_str(), O_RDWR | O_CLOEXEC);
    if (lock < 0)
        return false;
    const bool held = flock(lock, LOCK_EX | LOCK_NB) != 0;
    close(lock);
    return held;
}

} // namespace

std::vector<AbandonedWork> find_abandoned_work(const std::string& folder)
{
    std::vector<AbandonedWork> found;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        const fs::path& path = entry.path();
        if (path.extension() != ".pmat" || path.filename().string().starts_with('.') || is_in_use(path))
            continue;
        try {
            Graph graph = load_graph(path);
            const Value* origin = graph.extra.find(origin_key);
            graph.file = origin && origin->text() ? *origin->text() : std::string();
            graph.extra.erase(origin_key);
            found.push_back({std::move(graph), path, entry.last_write_time(ignored)});
        } catch (const Error&) {
            // It may be a newer editor's, so it stays.
        }
    }
    std::sort(found.begin(), found.end(), [](const auto& a, const auto& b) { return a.written > b.written; });
    return found;
}

void discard(const AbandonedWork& work)
{
    remove_file(work.autosave_file);
    remove_file(lock_file(work.autosave_file));
}

Autosave::Autosave(Editor& editor, std::string folder)
    : editor_(editor), folder_(std::move(folder)),
      file_(fmt::format("{}/{}-{:08x}.pmat", folder_, getpid(), std::random_device()()))
{
}

Autosave::~Autosave()
{
    flush();
    if (lock_ >= 0) {
        remove_file(lock_file(file_));
        close(lock_);
    }
}

void Autosave::update()
{
    if (editor_.document.revision() == kept_revision_)
        return;
    if (!due_)
        due_ = Mailbox::Clock::now() + delay;
    if (!editor_.document.modified() || Mailbox::Clock::now() >= *due_)
        start_writing();
    else
        editor_.mailbox.wake_at(*due_);
}

bool Autosave::flush()
{
    if (editor_.document.revision() != kept_revision_)
        start_writing();
    worker_.wait();
    return !folder_.empty() && !failing_;
}

void Autosave::drop()
{
    kept_revision_ = editor_.document.revision();
    due_.reset();
    if (!folder_.empty())
        worker_.follow([this](const Cancellation&) { remove_file(file_); });
}

void Autosave::start_writing()
{
    if (folder_.empty() || !editor_.document.modified()) {
        drop();
        return;
    }
    kept_revision_ = editor_.document.revision();
    due_.reset();
    worker_.follow([this, graph = editor_.document.snapshot()](const Cancellation&) { write(*graph); });
}

void Autosave::write(const Graph& graph)
{
    if (lock_ < 0) {
        std::error_code ignored;
        fs::create_directories(folder_, ignored);
        fs::permissions(folder_, fs::perms::owner_all, ignored);
        lock_ = open(lock_file(file_).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
        if (lock_ >= 0)
            flock(lock_, LOCK_EX);
    }
    try {
        Graph marked = graph;
        marked.extra.set(origin_key, graph.file);
        write_file(file_, to_text(marked));
        failing_ = false;
    } catch (const Error& error) {
        if (!std::exchange(failing_, true))
            editor_.mailbox.post([&editor = editor_, cause = std::string(error.what())] {
                editor.say(Message::Kind::Warning, "Cannot autosave: " + cause);
            });
    }
}

} // namespace pragmatte
