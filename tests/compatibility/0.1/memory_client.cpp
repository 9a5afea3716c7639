// What mote::memory offers without a kernel. It runs on the GPU where there is one.
#include <complex>

#include <mote/cuda/device.hpp>
#include <mote/cuda/launch.hpp>
#include <mote/memory/dump.hpp>

#include "expect.hpp"

struct Body {
    float x;
    int id;
};
MOTE_LAYOUT(Body, x, id);

struct Cell {
    double value;
};
template <>
mote::Layout mote::layout_of<Cell>() {
    return describe<Cell>({{"heat", &Cell::value}});
}

namespace {

using mote::Side;
using Numbers = std::vector<int>;

void use_errors() {
    static_assert(std::is_base_of_v<mote::Error, mote::AllocationError> &&
                  std::is_base_of_v<mote::Error, mote::CopyError> &&
                  std::is_base_of_v<mote::Error, mote::InteropError> &&
                  std::is_base_of_v<mote::Error, mote::LaunchError> &&
                  std::is_base_of_v<mote::Error, mote::RangeError> &&
                  std::is_base_of_v<std::runtime_error, mote::InputError>);
    const mote::Error error("go", "it is late", mote::Caller::here());
    expect(error.action() == "go" && error.cause() == "it is late");
    expect(error.summary() == "cannot go: it is late");
    expect(error.caller().file != nullptr && error.caller().line > 0);
    expect(error.code() == 0 && error.earlier_code() == 0 && !error.sticky());
}

void use_layouts() {
    const mote::Layout layout = mote::layout_of<Body>();
    const mote::Field& id = layout.fields.at(1);
    expect(layout.stride == 8 && id.name == "id" && id.type == mote::Scalar::i32 && id.offset == 4);
    expect(mote::layout_of<std::array<std::complex<float>, 2>>().fields.at(3).offset == 12);
    expect(mote::layout_of<std::complex<double>>().fields.at(1).name == "im");
    expect(mote::layout_of<Cell>().fields.at(0).type == mote::Scalar::f64);
}

void use_spans() {
    Numbers numbers(6);
    const mote::Span span(numbers);
    expect(span.data() == span.begin() && span.end() - span.begin() == 6 && !span.empty());
    expect(span.subspan(1, 2).size() == 2 && span.size_bytes() == 24);
    const mote::Span2D rows(numbers, mote::Size2D{.width = 3, .height = 2});
    rows(1, 1) = 9;
    expect(span[4] == 9 && rows.row(1)[1] == 9 && rows.pitch_bytes() == 12 && rows.data() == span.data());
    const int width = numbers[4] / 3;
    expect(mote::Span2D(numbers.data(), {width, width - 1}, 12).size() == rows.size());
    expect(throws<mote::Error>([&] { mote::Span2D(numbers.data(), {width, -width}, 12); }));
    expect(rows.subspan(1, 0, {2, 2}).size() == mote::Size2D{2, 2});
    expect(mote::block_count(257, mote::default_block_size) == 2 && mote::padded_thread_count(33, 32) == 64);
}

void use_buffers(const mote::Memory& memory) {
    mote::Buffer<int> buffer(Numbers{1, 2, 3}, memory);
    mote::Buffer<int> other(3, memory, mote::uninitialized);
    other.copy_from(buffer);
    other.upload(Numbers{7}, 2);
    buffer.swap(other);
    buffer.resize(4);
    expect(buffer.to_vector() == Numbers{1, 2, 7, 0});
    expect(buffer.size() == 4 && buffer.size_bytes() == 16 && buffer.element_size() == 4 && !buffer.empty());
    expect(buffer.memory() == memory && buffer.buffering() == mote::Buffering::single && !buffer.mapped());

    Numbers two(2);
    buffer.download(two, 1);
    expect(two == Numbers{2, 7});
    buffer.download_elements(Side::read, two.data(), 0, 2);
    expect(two == Numbers{1, 2});
    expect(throws<mote::RangeError>([&] { buffer.download(two, 3); }));

    buffer.fill(5);
    buffer.move_to(mote::host_memory());
    mote::move_together(mote::BufferList{buffer, other}, mote::host_memory());
    expect(buffer.view()[3] == 5 && other.view()[2] == 3);
}

void use_ping_pongs(const mote::Memory& memory) {
    mote::PingPong<int> pair(Numbers{1, 2}, memory, mote::Buffering::ping_pong);
    pair.fill(Side::write, 7);
    pair.swap();
    expect(pair.read().data() == pair.view(Side::read).data() && pair.write().data() != pair.read().data());
    pair.own_mirror();
    pair.sync_to_mirror(Side::write, mote::Range{.first = 1, .count = 1});
    expect(pair.mirror()[0] == 0 && pair.mirror()[1] == 2);

    Numbers lent{3, 4};
    pair.borrow_mirror(lent);
    pair.sync_from_mirror(Side::write);
    pair.upload(Side::read, Numbers{8}, 1);
    pair.download(Side::read, lent);
    expect(lent == Numbers{7, 8} && pair.to_vector(Side::write) == Numbers{3, 4});

    expect(mote::dump(pair) == "[0] 7\n[1] 8\n");
    const mote::DumpOptions<int> options{.first = 0,
                                         .count = 2,
                                         .side = Side::write,
                                         .hex = false,
                                         .keep = [](int value) { return value > 3; },
                                         .stream = {}};
    expect(mote::dump(pair, options) == "[1] 4\n");
    expect(mote::dump(mote::Buffer<Body>(std::vector<Body>{{0.5F, 2}}, memory)) == "[0] x=0.5 id=2\n");
}

void use_memories() {
    using Kind = mote::MemoryKind;
    const mote::HostFlags flags{.portable = true, .mapped = false, .write_combined = true};
    expect(mote::pinned_memory(flags).flags() == flags && mote::pinned_memory().kind() == Kind::pinned);
    expect(mote::zero_copy_memory().kind() == Kind::zero_copy &&
           mote::managed_memory().kind() == Kind::managed);
    expect(mote::device_memory().uses_cuda() && !mote::device_memory().is_vbo());
    expect(mote::host_memory().kind() == Kind::host && std::string(to_string(Kind::device)) == "device");
}

}  // namespace

int main() try {
    const mote::Memory memory = mote::list_devices().empty() ? mote::host_memory() : mote::device_memory();
    use_errors();
    use_layouts();
    use_spans();
    use_memories();
    use_buffers(memory);
    use_ping_pongs(memory);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
