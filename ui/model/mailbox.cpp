#include "ui/model/mailbox.h"

#include <utility>

namespace pragmatte {

void Mailbox::post(std::function<void()> message)
{
    {
        const std::lock_guard lock(mutex_);
        messages_.push_back(std::move(message));
    }
    wake();
}

void Mailbox::wake()
{
    wake_at(Clock::now());
}

void Mailbox::wake_at(Clock::time_point time)
{
    const std::lock_guard lock(mutex_);
    if (next_wake_ && *next_wake_ <= time)
        return;
    next_wake_ = time;
    if (interrupt_)
        interrupt_();
}

void Mailbox::on_wake(std::function<void()> interrupt)
{
    const std::lock_guard lock(mutex_);
    interrupt_ = std::move(interrupt);
}

std::optional<Mailbox::Clock::time_point> Mailbox::next_wake() const
{
    const std::lock_guard lock(mutex_);
    return next_wake_;
}

bool Mailbox::deliver()
{
    bool due = false;
    std::vector<std::function<void()>> messages;
    {
        const std::lock_guard lock(mutex_);
        messages.swap(messages_);
        due = !messages.empty() || (next_wake_ && *next_wake_ <= Clock::now());
        // Whoever wanted a later frame asks again during this one.
        next_wake_.reset();
    }
    for (const auto& message : messages)
        message();
    return due;
}

} // namespace pragmatte
