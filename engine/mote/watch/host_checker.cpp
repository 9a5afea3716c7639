// The Checker and the Copy for host memory.
#include <fcntl.h>
#include <sys/uio.h>

#include <cstring>

#include <mote/core/detail/host_memory.hpp>
#include <mote/watch/checker.hpp>

namespace mote::watching {
namespace {

class HostCopy final : public Copy {
public:
    explicit HostCopy(std::size_t bytes) : bytes_(new std::byte[bytes]) {}
    explicit HostCopy(std::shared_ptr<SharedMemory> memory) { shared = std::move(memory); }

    std::byte* data() override { return shared ? shared->data : bytes_.get(); }
    void take(const StridedArray& source, StreamRef /*stream*/) override {
        pack_on_host(source, data(), 0, source.count);
    }
    bool is_ready() override { return true; }
    void read(std::size_t bytes, const Sink& sink) override { sink(data(), bytes); }

private:
    std::unique_ptr<std::byte[]> bytes_;  // NOLINT(modernize-avoid-c-arrays): a vector would zero it
};

/// A struct that is followed in memory by the totals of some fields.
template <class Head>
class WithTotals {
public:
    explicit WithTotals(std::size_t fields)
        : bytes_(sizeof(Head) + (fields * sizeof(FieldTotals))), head_(new(bytes_.data()) Head{}) {}
    [[nodiscard]] Head* get() const { return head_; }

private:
    std::vector<std::byte> bytes_;
    Head* head_;
};

/// Checks host memory on the calling thread only, so as not to compete with the program's other threads.
class HostChecker final : public Checker {
public:
    explicit HostChecker(const Layout& layout)
        : places_(places_of(layout)), state_(places_.size()), result_(places_.size()) {}

    std::vector<std::shared_ptr<Copy>> make_copies(std::size_t bytes, std::size_t count) override try {
        detail::require_host_room(2 * bytes * count, {});
        std::vector<std::shared_ptr<Copy>> copies(count);
        for (std::shared_ptr<Copy>& copy : copies) copy = std::make_shared<HostCopy>(bytes);
        return copies;
    } catch (const std::exception&) {
        return {};
    }

    std::shared_ptr<Copy> make_shared_copy(std::size_t bytes) override try {
        return std::make_shared<HostCopy>(make_shared_host_memory(bytes));
    } catch (const Error&) {
        return nullptr;
    }

    void check(Check check, const jobs::Count* filter, StreamRef /*stream*/) override {
        check.fields = places_.data();
        check.field_count = static_cast<unsigned>(places_.size());
        check.state = state_.get();
        check.latch = &latch_;
        check.result = result_.get();
        check.matched_element = element_.data();
        check_on_host(check, filter);
    }

    void wait() override {}
    [[nodiscard]] const CheckResult* result(std::uint64_t turn) const override {
        return result_.get()->turn == turn ? result_.get() : nullptr;
    }
    [[nodiscard]] std::size_t max_results() const override { return 1; }
    [[nodiscard]] const std::byte* matched_element() const override { return element_.data(); }

private:
    std::vector<FieldPlace> places_;
    WithTotals<CheckState> state_;
    WithTotals<CheckResult> result_;
    FindingLatch latch_{};  // the host sees a finding at once, so other names need not share this
    std::array<std::byte, max_element_bytes> element_{};
};

}  // namespace

void require_readable(const void* address) {
    char byte = 0;
    const iovec to{&byte, 1};
    const iovec from{const_cast<void*>(address), 1};
    if (process_vm_readv(getpid(), &to, 1, &from, 1, 0) >= 0 || errno != EFAULT) return;
    // That quick test also refuses the memory of some devices, which a write to a pipe can read.
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return;
    const Descriptor reading(ends[0]);
    const Descriptor writing(ends[1]);
    if (write(writing.number(), address, 1) < 0)
        throw InputError(
            "read it", "the pointer is neither to host memory nor to a GPU that this build of mote can use");
}

void pack_on_host(const StridedArray& source, std::byte* packed, std::size_t first, std::size_t end) {
    const std::size_t size = source.element_size;
    const int last = source.rank - 1;
    const bool has_runs = last >= 0 && std::cmp_equal(source.strides[last], size);
    while (first < end) {
        const std::size_t run =
            has_runs ? std::min(end - first, source.lengths[last] - (first % source.lengths[last])) : 1;
        std::memcpy(packed + (first * size), source.address_of(first), run * size);
        first += run;
    }
}

void check_on_host(const Check& check, const jobs::Count* filter) {
    CheckState& state = *check.state;
    const int copy = state.choose_copy(check);
    StridedArray source{check.data, check.element_size};
    source.add_axis(check.count, static_cast<std::ptrdiff_t>(check.stride));
    FieldTotals* totals = check.result->totals();
    std::fill_n(totals, check.field_count, FieldTotals{});

    jobs::MatchCount tally;
    const std::size_t tile = std::max<std::size_t>(16'384 / check.element_size, 64);  // it stays in the cache
    for (std::size_t first = 0; first < check.count; first += tile) {
        const std::size_t end = std::min(first + tile, check.count);
        if (copy != no_copy) pack_on_host(source, check.copies[copy], first, end);
        bool has_bad_value = false;
        for (unsigned field = 0; field < check.field_count; ++field) {
            const unsigned long long bad_before = totals[field].not_finite;
            totals[field].add(check.fields[field].type,
                              check.values_of(field, check.fields[field], first, end, 1));
            has_bad_value = has_bad_value || totals[field].not_finite != bad_before;
        }
        if (state.tests(check) && (filter != nullptr || has_bad_value))
            tally.merge(filter != nullptr ? filter->run({first, end, 1, 0})
                                          : check.find_not_finite({first, end, 1, 0}));
    }
    for (unsigned field = 0; field < check.field_count; ++field) state.checksum += totals[field].checksum;
    state.matches = tally.count;
    state.inverted_first_match = ~tally.first;
    state.finish(check, copy);
    check.result->turn = check.turn;
}

std::unique_ptr<Checker> make_host_checker(const Layout& layout) {
    return std::make_unique<HostChecker>(layout);
}

}  // namespace mote::watching
