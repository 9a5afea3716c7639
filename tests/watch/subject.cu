// The watched program's scenarios that need a GPU.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <atomic>
#include <cmath>
#include <iostream>
#include <thread>

#include <mote/cuda/launch.hpp>
#include <mote/watch/watch.hpp>

#include "watch/specimens.hpp"

namespace {

std::atomic<std::size_t> largest_allocation = SIZE_MAX;

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's --wrap names them
extern "C" cudaError_t __real_cudaMalloc(void** out, std::size_t bytes);
extern "C" cudaError_t __wrap_cudaMalloc(void** out, std::size_t bytes) {
    return __real_cudaMalloc(out, bytes > largest_allocation ? std::size_t{1} << 60 : bytes);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace mote::test {
namespace {

__global__ void write_stamps(Stamp* data, std::uint64_t step, bool spoiled) {
    const std::size_t index = thread_index();
    if (index >= subject_count) return;
    data[index] = Stamp::of(step, index);
    if (spoiled && index == 77) data[index].value = NAN;
}

__global__ void write_points(Vec3* points, std::uint64_t step) {
    if (const std::size_t index = thread_index(); index < subject_count)
        points[index] = stamped_point(step, index);
}

__global__ void wait_for(const volatile int* gate) {
    while (*gate == 0) {
    }
}

struct Subject {
    void step(std::uint64_t number, bool spoiled = false, const char* name = "stamps") {
        launch({"write_stamps", subject_count, stream}, write_stamps, data.view().data(), number, spoiled);
        watch(name, data.view().data(), data.size(), stream);
    }

    Buffer<Stamp> data{subject_count, device_memory()};
    Stream stream;
};

/// Watches while spinning kernels block both the watched stream and another. A call that waited for either
/// stream would never return.
int while_blocked(Subject& subject) {
    subject.step(0);
    Buffer<int> gate(1, zero_copy_memory());
    const Stream other;
    launch({"wait_for", 1, other}, wait_for, gate.view().data());
    launch({"wait_for", 1, subject.stream}, wait_for, gate.view().data());
    for (std::uint64_t step = 1; step < 20; ++step) subject.step(step, step >= 13);
    std::cout << "queued\n";
    gate.view()[0] = 1;
    subject.stream.synchronize();
    flush_watch();
    return 0;
}

/// Queues many steps of three names behind a spinning kernel, so that the host hears of two findings very
/// late.
int names_while_blocked(Subject& subject) {
    Buffer<int> gate(1, zero_copy_memory());
    // CUDA queues only so much before a launch waits, so the gate opens by itself too.
    const std::jthread gate_opener([&] {
        std::this_thread::sleep_for(std::chrono::seconds(3));
        gate.view()[0] = 1;
    });
    for (std::uint64_t step = 0; step < 21; ++step) {
        if (step == 12) launch({"wait_for", 1, subject.stream}, wait_for, gate.view().data());
        subject.step(step, step >= 18, "before");
        subject.step(step, step >= 13);
        subject.step(step, false, "after");
    }
    gate.view()[0] = 1;
    flush_watch();
    return 0;
}

/// Runs the scenario "live" on the GPU, in a stream that the host never waits for.
[[noreturn]] void run_live(Subject& subject) {
    Buffer<Vec3> points(subject_count, device_memory());
    for (std::uint64_t step = 0;; ++step) {
        launch({"write_points", subject_count, subject.stream}, write_points, points.view().data(), step);
        watch("positions", points, subject.stream);
        subject.step(step);
    }
}

int with_pending_error(Subject& subject) {
    void* too_much = nullptr;
    if (cudaMalloc(&too_much, std::size_t{1} << 60) != cudaErrorMemoryAllocation) return 2;
    for (int i = 0; i < 3; ++i) watch("stamps", subject.data, subject.stream);
    watch("null", static_cast<const float*>(nullptr), 5);
    flush_watch();
    if (cudaGetLastError() != cudaErrorMemoryAllocation) return 4;
    watch("stamps", subject.data, subject.stream);
    return cudaGetLastError() == cudaSuccess ? 0 : 5;
}

/// Watches while the GPU reports enough free memory, but cudaMalloc fails.
int without_room(Subject& subject) {
    largest_allocation = subject.data.size_bytes() - 1;
    for (std::uint64_t step = 0; step < 20; ++step) subject.step(step, step >= 13);
    flush_watch();
    return cudaGetLastError() == cudaSuccess ? 0 : 4;
}

/// Makes an invalid call while the name's last check, which will find a NaN, is still queued in the stream.
int with_late_mistake(Subject& subject) {
    subject.step(0);
    Buffer<int> gate(1, zero_copy_memory());
    launch({"wait_for", 1, subject.stream}, wait_for, gate.view().data());
    subject.step(1, true);
    const std::jthread gate_opener([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
        gate.view()[0] = 1;
    });
    watch("stamps", subject.data, subject.stream, {.step = -1});
    flush_watch();
    return 0;
}

int in_a_graph(Subject& subject) {
    // These steps keep the writer thread busy during the capture.
    for (std::uint64_t step = 0; step < 50; ++step) subject.step(step);
    cudaGraph_t graph = nullptr;
    cudaStreamBeginCapture(subject.stream.handle(), cudaStreamCaptureModeGlobal);
    for (std::uint64_t step = 50; step < 5000; ++step) subject.step(step);
    return cudaStreamEndCapture(subject.stream.handle(), &graph) == cudaSuccess ? 0 : 4;
}

int with_cuda_types() {
    watch("float4", Buffer<float4>(std::vector<float4>{{1, 2, 3, 4}, {5, 6, INFINITY, 8}}, device_memory()),
          {.blocking = true});
    const Buffer<__half> halves(std::vector<__half>{1.0F, 2.0F, NAN, 3.0F}, device_memory());
    watch("half2", reinterpret_cast<const __half2*>(halves.view().data()), 2, {.blocking = true});
    watch("bf16", Buffer<__nv_bfloat16>(std::vector<__nv_bfloat16>{1.5F, 2.0F, NAN}, device_memory()),
          {.blocking = true});
    watch("uchar3", Buffer<uchar3>(std::vector<uchar3>{{1, 2, 3}}, device_memory()),
          {.condition = "z == 3", .blocking = true});
    return 0;
}

int with_fault(Subject& subject) {
    for (std::uint64_t step = 0; step < 10; ++step) subject.step(step);
    flush_watch();
    subject.step(10, true);
    launch({"write_stamps", subject_count, subject.stream}, write_stamps, nullptr, 0, false);
    cudaStreamSynchronize(subject.stream.handle());
    for (int i = 0; i < 5; ++i) watch("stamps", subject.data, subject.stream);
    return cudaGetLastError() == cudaErrorIllegalAddress ? 7 : 0;
}

int with_reset() {
    for (std::uint64_t first = 0; first < 40; first += 10) {
        {
            Subject subject;
            for (std::uint64_t step = first; step < first + 10; ++step) subject.step(step);
            flush_watch();  // CUDA forbids a reset while another thread, such as the writer, uses the device
        }
        cudaDeviceReset();
    }
    return cudaGetLastError() == cudaSuccess ? 0 : 4;
}

}  // namespace

int run_on_gpu(const std::string& scenario) {
    if (scenario == "gpu-reset") return with_reset();
    if (scenario == "gpu-types") return with_cuda_types();
    Subject subject;
    if (scenario == "gpu-blocked") return while_blocked(subject);
    if (scenario == "gpu-blocked-names") return names_while_blocked(subject);
    if (scenario == "gpu-live") run_live(subject);
    if (scenario == "gpu-pending-error") return with_pending_error(subject);
    if (scenario == "gpu-no-room") return without_room(subject);
    if (scenario == "gpu-late-mistake") return with_late_mistake(subject);
    if (scenario == "gpu-graph") return in_a_graph(subject);
    if (scenario == "gpu-fault") return with_fault(subject);
    for (std::uint64_t step = 0;; ++step) subject.step(step);
}

}  // namespace mote::test
