// One frame of a batch on its way from the graph to files. It is prepared and concluded in order, on the batch's
// thread, and runs on a thread of its own in between.
#pragma once

#include "host/batch/batch.h"
#include "host/batch/passes.h"
#include "host/batch/strips.h"
#include "host/core/base/thread_pool.h"

#include <future>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace pragmatte {

/// A file that many frames write, each after the one before has finished.
struct Movie {
    std::unique_ptr<ImageWriter> writer;
    /// A frame failed, so there will be no file.
    bool abandoned = false;
};

/// What the frames of one pass share.
struct PassContext {
    const Graph& graph;
    const Library& library;
    Renderer& renderer;
    const BatchOptions& options;
    const BatchPass& writes;
    /// By Write; it has an entry for each that makes a movie.
    std::map<std::string, Movie> movies;
};

class FrameJob {
public:
    /// Evaluates the frame. A fault in the graph or its files waits for `conclude`.
    FrameJob(PassContext& pass, int frame);
    ~FrameJob();
    FrameJob(const FrameJob&) = delete;
    FrameJob& operator=(const FrameJob&) = delete;

    const StageGraph& stages() const { return stages_; }
    std::size_t peak_bytes() const { return strips_.peak_bytes; }

    /// Says, by stage, what another frame needs too. It comes before `start`, and may raise the peak.
    void share(std::vector<bool> is_shared);

    struct Start {
        /// The frames that first compute what this one shares with them.
        std::vector<std::shared_future<void>> computed_first;
        /// The frame before this one.
        std::shared_future<void> previous;
    };
    void start(ThreadPool& threads, Start start);
    /// Ready once its pixels are computed, or have failed.
    const std::shared_future<void>& computed() const { return computed_; }
    /// Ready once its files are complete, or have failed.
    const std::shared_future<void>& finished() const { return finished_; }

    /// Waits, and gives the files their names. Throws DeviceError or Cancelled.
    FrameReport conclude();

private:
    struct File {
        const ScheduledWrite* write = nullptr;
        /// Null for an image.
        Movie* movie = nullptr;
        std::unique_ptr<ImageWriter> image;
        bool failed = false;

        std::unique_ptr<ImageWriter>& writer() { return movie ? movie->writer : image; }
    };

    void prepare(const ScheduledWrite& write);
    void run(const Start& start);
    void render(const Start& start);
    void write_strip(std::size_t index, std::span<const Raster> rasters, const Box& strip);
    void fail(File& file, const std::string& message);
    bool completes(const File& file) const { return !file.movie || file.write->frames.back() == report_.frame; }

    PassContext& pass_;
    Evaluator evaluator_;
    const StageGraph& stages_;
    /// These two run in step.
    std::vector<WriteOutput> outputs_;
    std::vector<File> files_;
    /// The movies that lack this frame because it could not be evaluated.
    std::vector<Movie*> spoiled_;
    Strips strips_;
    RenderOptions options_;
    FrameReport report_;
    double seconds_ = 0;
    std::promise<void> computing_;
    std::shared_future<void> computed_;
    std::shared_future<void> finished_;
};

} // namespace pragmatte
