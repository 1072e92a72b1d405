#include "host/engine/pipeline/frame_pipeline.h"

#include "host/core/base/parallel.h"
#include "host/core/base/thread_pool.h"

#include <algorithm>
#include <deque>
#include <utility>

namespace pragmatte {
namespace {

/// How many frames are made before their turn, so that it is known which results they will need.
constexpr std::size_t lookahead = 4;

/// Codecs that use one thread need several frames to fill a machine, and each frame costs memory. A frame on a GPU
/// mostly waits, so even few cores can feed several, and its codecs need about eight to fill it.
std::size_t most_in_flight(const Device& device)
{
    const int for_cores = std::min(thread_count(), 2 + thread_count() / 4);
    const int for_gpu =
        device.kind() == DeviceKind::Cuda && thread_count() > 1 ? std::clamp(thread_count() / 2, 4, 8) : 1;
    return std::max(for_cores, for_gpu);
}

class Pipeline {
public:
    explicit Pipeline(const Renderer& renderer) : renderer_(renderer) {}

    void run(const NextFrame& next)
    {
        std::deque<std::unique_ptr<PipelinedFrame>> waiting;
        for (bool more = true;; waiting.pop_front()) {
            while (more && waiting.size() <= lookahead) {
                std::unique_ptr<PipelinedFrame> frame = next();
                more = frame != nullptr;
                if (more)
                    waiting.push_back(std::move(frame));
            }
            if (waiting.empty())
                break;
            const std::size_t bytes = waiting.front()->peak_bytes();
            while (!in_flight_.empty() && (has_run(in_flight_.front()) || !has_room(bytes)))
                if (!conclude_oldest())
                    return;
            start(std::move(waiting.front()), bytes);
        }
        while (!in_flight_.empty() && conclude_oldest()) {
        }
    }

private:
    struct Flight {
        std::unique_ptr<PipelinedFrame> frame;
        std::size_t bytes = 0;
        std::shared_future<void> finished;
    };

    static bool has_run(const Flight& flight)
    {
        return flight.finished.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    }

    bool has_room(std::size_t bytes) const
    {
        for (const Flight& flight : in_flight_)
            bytes += flight.bytes;
        return in_flight_.size() < most_in_flight_ && bytes <= working_share(renderer_.memory_budget());
    }

    void start(std::unique_ptr<PipelinedFrame> frame, std::size_t bytes)
    {
        std::shared_future<void> previous =
            in_flight_.empty() ? std::shared_future<void>() : in_flight_.back().finished;
        // The thread lets go of the earlier frame's future, which would otherwise chain up over all the frames.
        const auto work = [this, running = frame.get()](const std::shared_future<void>& before) {
            running->run(*renderer_.device().lease_queue(), before);
        };
        std::packaged_task<void()> job([work, previous]() mutable { work(std::exchange(previous, {})); });
        in_flight_.push_back({std::move(frame), bytes, {}});
        in_flight_.back().finished = threads_.start(std::move(job));
    }

    bool conclude_oldest()
    {
        in_flight_.front().finished.get();
        const bool goes_on = in_flight_.front().frame->conclude();
        in_flight_.pop_front();
        return goes_on;
    }

    const Renderer& renderer_;
    std::size_t most_in_flight_ = most_in_flight(renderer_.device());
    std::deque<Flight> in_flight_;
    /// Last, as its end waits for the frames that are running.
    ThreadPool threads_{most_in_flight_};
};

} // namespace

void run_frames(const Renderer& renderer, const NextFrame& next)
{
    Pipeline(renderer).run(next);
}

} // namespace pragmatte
