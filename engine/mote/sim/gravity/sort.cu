// The steps of building a tree that CUB does. They have a file of their own, since CUB is slow to compile.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>

#include <mote/cuda/check.hpp>
#include <mote/sim/gravity/gpu_steps.hpp>

namespace mote::gravity {
namespace {

struct IsNotZero {
    __device__ bool operator()(Index value) const { return value != 0; }
};

template <class T>
void copy_if_elsewhere(T* to, const T* from, Index count, StreamRef stream) {
    if (to != from)
        check(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDeviceToDevice, stream.handle()),
              "sort the bodies");
}

}  // namespace

void sort_on_gpu(const Tree& tree, Span<std::byte> room, StreamRef stream) {
    cub::DoubleBuffer<Key> keys(tree.keys, tree.spare_keys);
    cub::DoubleBuffer<Index> order(tree.order, tree.group_of);
    std::size_t bytes = room.size();
    check(cub::DeviceRadixSort::SortPairs(room.data(), bytes, keys, order, tree.count, 0, key_bits,
                                          stream.handle()),
          "sort the bodies");
    copy_if_elsewhere(tree.keys, keys.Current(), tree.count, stream);
    copy_if_elsewhere(tree.order, order.Current(), tree.count, stream);
}

void list_boundaries_on_gpu(const Tree& tree, Span<std::byte> room, StreamRef stream) {
    std::size_t bytes = room.size();
    check(cub::DeviceSelect::If(room.data(), bytes, tree.group_of, tree.boundaries, &tree.summary->boundaries,
                                tree.count, IsNotZero{}, stream.handle()),
          "list the leaves");
}

}  // namespace mote::gravity
