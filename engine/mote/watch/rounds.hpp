#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace mote::watching {

/// Works out where a program's steps begin and end, which the program does not say. A *round* is the calls of
/// one pass through its loop. A new round begins when a name is called again, or when the step's number
/// rises.
class Rounds {
public:
    /// Whether a call under the name with this index would be the first of a new round.
    [[nodiscard]] bool would_begin(std::size_t name, std::uint64_t step) const {
        return number_ == 0 || step > highest_step_ ||
               (name < last_round_.size() && last_round_[name] == number_);
    }

    void add(std::size_t name, std::uint64_t step) {
        if (would_begin(name, step)) {
            ++number_;
            highest_step_ = step;
            missing_ = std::exchange(names_, 0);
        }
        last_round_.resize(std::max(last_round_.size(), name + 1));
        if (number_ > 1 && last_round_[name] == number_ - 1) --missing_;
        last_round_[name] = number_;
        ++names_;
    }

    /// Counts the rounds from 1.
    [[nodiscard]] std::uint64_t number() const { return number_; }
    /// Whether every name of the round before has been called in this one, so that no more calls are
    /// expected.
    [[nodiscard]] bool is_complete() const { return number_ > 1 && missing_ == 0; }

private:
    std::vector<std::uint64_t> last_round_;  // in which each name was called
    std::uint64_t number_ = 0;
    std::uint64_t highest_step_ = 0;
    std::size_t names_ = 0;
    std::size_t missing_ = 0;
};

}  // namespace mote::watching
