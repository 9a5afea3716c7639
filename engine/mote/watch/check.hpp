#pragma once

// The description and the result of one check, shared by the CPU and the GPU. A check copies a buffer's
// elements, summarises them and tests them, in one pass.

#include <mote/inspect/jobs.hpp>
#include <mote/watch/field_totals.hpp>

namespace mote::watching {

/// The most copies of its recent steps that a name keeps. Two may be kept for a finding under another name,
/// and two more for one of its own.
inline constexpr int max_recent_copies = 4;
inline constexpr int no_copy = -1;
inline constexpr std::size_t max_element_bytes = 1024;  ///< of a matching element, for its message

/// The copies that a name keeps for findings, with a bit for each copy.
struct KeptCopies {
    std::uint64_t own_turn;  ///< of the name's own last finding
    std::uint64_t round;     ///< of the last finding that the latch told of
    unsigned for_own;
    unsigned for_round;

    /// Returns those that are still kept once the host has saved the findings up to that turn and that round.
    [[nodiscard]] MOTE_HOST_DEVICE unsigned after_saving(std::uint64_t saved_turn,
                                                         std::uint64_t saved_round) const {
        return (own_turn > saved_turn ? for_own : 0) | (round > saved_round ? for_round : 0);
    }
};

/// The result of one check. In memory, the totals of its fields follow it.
struct CheckResult {
    std::uint64_t turn;  ///< written last, so that a host that sees it also sees the rest
    std::uint64_t checksum;
    jobs::MatchCount found;
    int copy;      ///< which of the recent copies now holds this step
    bool differs;  ///< true if this is the name's first checksum that was not the expected one
    KeptCopies kept;

    [[nodiscard]] MOTE_HOST_DEVICE FieldTotals* totals() { return reinterpret_cast<FieldTotals*>(this + 1); }
    [[nodiscard]] const FieldTotals* totals() const { return reinterpret_cast<const FieldTotals*>(this + 1); }
};

/// Tells the checks of all names on one GPU about a finding, before the host knows of it.
struct FindingLatch {
    std::uint64_t round;
};

struct CheckState;

/// Everything that one check needs. Kernels take it by value.
struct Check {
    const std::byte* data = nullptr;
    std::size_t count = 0;
    std::size_t element_size = 0;
    std::size_t stride = 0;
    /// The copies among which the check chooses. One that is missing or too small is null.
    FixedArray<std::byte*, max_recent_copies> copies{};

    std::uint64_t turn = 0;   ///< counts the name's checks, from 1
    std::uint64_t round = 0;  ///< see Rounds
    /// The host has saved the name's own findings up to this turn, and all names' steps for those up to this
    /// round. The copies that were kept for them are free again.
    std::uint64_t saved_turn = 0;
    std::uint64_t saved_round = 0;

    /// Counts the name's conditions, and is 0 if there is none. Without a filter, it is NaN or infinity.
    std::uint64_t condition = 0;
    bool has_expected_checksum = false;
    std::uint64_t expected_checksum = 0;

    // The Checker fills in the rest.
    const FieldPlace* fields = nullptr;
    unsigned field_count = 0;
    CheckState* state = nullptr;
    FindingLatch* latch = nullptr;
    CheckResult* result = nullptr;
    std::byte* matched_element = nullptr;

    /// Describes a field's values in the elements `first`, `first + step` and so on, below `end`.
    [[nodiscard]] MOTE_HOST_DEVICE FieldValues values_of(unsigned field, FieldPlace place, std::size_t first,
                                                         std::size_t end, unsigned step) const {
        const std::byte* address = data + (first * stride) + place.offset;
        const std::size_t size = detail::with_type(place.type, [](auto stored) { return sizeof stored; });
        return {address,
                step * stride,
                first < end ? (static_cast<unsigned>(end - first - 1) / step) + 1 : 0,
                (first * field_count) + field,
                std::uint64_t{step} * field_count,
                ((reinterpret_cast<std::uintptr_t>(address) | stride) & (size - 1)) == 0};
    }

    /// Counts the elements in a range that have a NaN or an infinity.
    [[nodiscard]] MOTE_HOST_DEVICE jobs::MatchCount find_not_finite(const jobs::IndexRange& range) const {
        jobs::MatchCount tally;
        for (std::size_t index = range.first; index < range.end; index += range.step) {
            bool is_finite = true;
            for (unsigned field = 0; field < field_count; ++field) {
                const auto [offset, type] = fields[field];
                const detail::Word word = detail::load_word(type, data + (index * stride) + offset);
                is_finite = is_finite && fabs(detail::real_of(type, word)) < HUGE_VAL;
            }
            if (!is_finite) tally.merge({1, index});
        }
        return tally;
    }
};

/// What a name's checks pass on to each other, in the memory of the processor that runs them. It starts as
/// zero bytes, and the totals of the fields follow it.
///
/// The host may run hundreds of steps ahead of a GPU, so the checks themselves decide which copies must not
/// be overwritten: those of a finding's step and of the one before, under every name.
struct CheckState {
    // The blocks of a kernel add to these, and `finish` clears them.
    unsigned long long checksum;
    unsigned long long matches;
    unsigned long long inverted_first_match;  ///< inverted, so that atomicMax finds the first
    unsigned finished_blocks;

    FixedArray<std::uint64_t, max_recent_copies> turns;   ///< of the check that last wrote each copy
    FixedArray<std::uint64_t, max_recent_copies> rounds;  ///< of the check that last wrote each copy
    std::uint64_t matched_condition;  ///< a condition is not tested again once it has held
    KeptCopies kept;
    bool has_differed;

    [[nodiscard]] MOTE_HOST_DEVICE FieldTotals* totals() { return reinterpret_cast<FieldTotals*>(this + 1); }

    [[nodiscard]] MOTE_HOST_DEVICE bool tests(const Check& check) const {
        return check.condition > matched_condition;
    }

    /// Returns the copy that a check writes, which is the oldest that is not kept.
    [[nodiscard]] MOTE_HOST_DEVICE int choose_copy(const Check& check) const {
        const unsigned unusable = kept.after_saving(check.saved_turn, check.saved_round);
        int oldest = no_copy;
        std::uint64_t oldest_turn = UINT64_MAX;
        for (int copy = 0; copy < max_recent_copies; ++copy) {
            if (check.copies[copy] == nullptr || ((unusable >> copy) & 1) != 0 || turns[copy] >= oldest_turn)
                continue;
            oldest = copy;
            oldest_turn = turns[copy];
        }
        return oldest;
    }

    /// Ends a check that wrote `copy`, and writes its result, apart from the turn and the fields' totals.
    MOTE_HOST_DEVICE void finish(const Check& check, int copy) {
        for (int each = 0; each < max_recent_copies; ++each) {  // a loop keeps the arrays in registers
            turns[each] = each == copy ? check.turn : turns[each];
            rounds[each] = each == copy ? check.round : rounds[each];
        }
        FindingLatch& latch = *check.latch;
        const jobs::MatchCount found{matches, ~inverted_first_match};
        const bool differs =
            check.has_expected_checksum && checksum != check.expected_checksum && !has_differed;
        has_differed = has_differed || differs;
        if (found.count > 0) {
            matched_condition = check.condition;
            for (std::size_t byte = 0; byte < check.element_size && byte < max_element_bytes; ++byte)
                check.matched_element[byte] = check.data[(found.first * check.stride) + byte];
        }
        if (found.count > 0 || differs) {
            kept.for_own = (kept.own_turn > check.saved_turn ? kept.for_own : 0) | newest(2, check.round);
            kept.own_turn = check.turn;
            if (latch.round <= check.saved_round) latch.round = check.round;
        }
        if (const std::uint64_t round = latch.round;
            round > check.saved_round && round <= check.round && round != kept.round) {
            // With only two copies, one stays free, in case the fault spreads to this name.
            kept.for_round = newest(check.copies[2] != nullptr ? 2 : 1, round);
            kept.round = round;
        }
        *check.result = {0, checksum, found, copy, differs, kept};
        checksum = matches = inverted_first_match = finished_blocks = 0;
    }

private:
    /// Returns the bits of the `count` newest copies that were written up to a round.
    [[nodiscard]] MOTE_HOST_DEVICE unsigned newest(int count, std::uint64_t round) const {
        unsigned bits = 0;
        for (int copy = 0; copy < max_recent_copies; ++copy) {
            int newer = 0;
            for (int other = 0; other < max_recent_copies; ++other)
                newer += rounds[other] <= round && turns[other] > turns[copy] ? 1 : 0;
            if (turns[copy] != 0 && rounds[copy] <= round && newer < count) bits |= 1U << copy;
        }
        return bits;
    }
};

}  // namespace mote::watching
