#include <GL/glew.h>

#include <cuda_gl_interop.h>

#include <mote/cuda/check.hpp>
#include <mote/gl/buffer.hpp>
#include <mote/sim/flow/setup.hpp>
#include <mote/sim/flow/steppers.hpp>

#include "bench/suites.hpp"
#include "headless.hpp"
#include "quantities.hpp"
#include "timed_run.hpp"

namespace mote::app {
namespace {

/// The same kernel and shaders as mote's frame, with the CUDA calls made by hand, and no timers or checks of
/// state.
class BareLoop {
public:
    BareLoop(const SceneSettings& settings, bool drawn)
        : count_(settings.count),
          field_(flow::field_at(settings.parameters, 0)),
          clock_(flow::clockwork_at(settings.parameters, count_, settings.seed, 0)),
          appearance_(flow::appearance_of(settings.parameters)),
          vbos_{GlBuffer("bare", count_ * sizeof(Vec4), GlBuffer::Use::gpu),
                GlBuffer("bare", count_ * sizeof(Vec4), GlBuffer::Use::gpu)} {
        for (std::size_t side = 0; side < 2; ++side) {
            check(cudaGraphicsGLRegisterBuffer(&resources_.at(side), vbos_.at(side).name(),
                                               cudaGraphicsRegisterFlagsNone),
                  "register a VBO");
        }
        check(cudaGraphicsMapResources(2, resources_.data(), stream_.handle()), "map");
        flow::start_on_gpu(field_, clock_, mapped(read_), stream_, default_block_size);
        check(cudaGraphicsUnmapResources(2, resources_.data(), stream_.handle()), "unmap");
        if (drawn) renderer_.emplace();
        camera_.frame(appearance_);
    }
    BareLoop(const BareLoop&) = delete;
    BareLoop& operator=(const BareLoop&) = delete;
    ~BareLoop() {
        for (cudaGraphicsResource* resource : resources_)
            detail::ignore(cudaGraphicsUnregisterResource(resource));
    }

    double time_frames(std::uint64_t frames, const Look& look, const Target& target) {
        const Stopwatch stopwatch;
        for (std::uint64_t i = 0; i < frames; ++i) {
            ++clock_.step;
            check(cudaGraphicsMapResources(2, resources_.data(), stream_.handle()), "map");
            flow::step_on_gpu(field_, clock_, mapped(read_), mapped(1 - read_), stream_, default_block_size);
            check(cudaGraphicsUnmapResources(2, resources_.data(), stream_.handle()), "unmap");
            read_ = 1 - read_;
            if (renderer_)
                renderer_->draw({vbos_.at(read_).name(), count_}, appearance_, camera_, look, target);
        }
        stream_.synchronize();
        glFinish();
        return stopwatch.milliseconds() / static_cast<double>(frames);
    }

private:
    Span<Vec4> mapped(std::size_t side) {
        void* address = nullptr;
        std::size_t bytes = 0;
        check(cudaGraphicsResourceGetMappedPointer(&address, &bytes, resources_.at(side)),
              "find the address");
        return {static_cast<Vec4*>(address), count_};
    }

    std::size_t count_;
    flow::AnyField field_;
    flow::Clockwork clock_;
    Appearance appearance_;
    Stream stream_;
    std::array<GlBuffer, 2> vbos_;
    std::array<cudaGraphicsResource*, 2> resources_{};
    std::size_t read_ = 0;
    std::optional<GlRenderer> renderer_;
    Camera camera_;
};

}  // namespace

void bench_overhead(Bench& bench) {
    const Headless headless;
    bench.use(headless.machine(), Placement{Mode::interop});
    const GlFramebuffer canvas = make_canvas({1920, 1080});
    const Target target = canvas.target();
    for (const std::size_t count :
         bench.count ? std::vector{*bench.count} : std::vector<std::size_t>{64'000, 16'000'000}) {
        for (const bool drawn : {false, true}) {
            Visualizer visualizer(headless.machine(), scene_types().front(), flow_settings(count),
                                  {Mode::interop, drawn});
            BareLoop bare(flow_settings(count), drawn);
            const std::uint64_t frames = drawn && count > 1'000'000 ? 4 : 100;
            const auto times = race({[&] { return time_frames(visualizer, frames, target); },
                                     [&] { return bare.time_frames(frames, visualizer.look(), target); }},
                                    31);
            bench.add(format_count(count) + (drawn ? " drawn" : " not drawn"),
                      {{"mote_ms", times[0]}, {"bare_ms", times[1]}, {"ratio", times[0] / times[1]}},
                      Goal{"ratio", 1.1, true});
        }
    }
}

}  // namespace mote::app
