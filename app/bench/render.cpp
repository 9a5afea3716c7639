#include <GL/glew.h>

#include <fmt/core.h>
#include <glm/gtc/type_ptr.hpp>

#include <mote/cuda/check.hpp>
#include <mote/render/canvas.hpp>

#include "bench/classic_loop.hpp"
#include "bench/suites.hpp"
#include "common/headless.hpp"
#include "common/quantities.hpp"

namespace mote::app {
namespace {

constexpr unsigned settling_steps = 500;

/// Draws the least that a sample could: opaque points of one colour, with no blending, depth or tone map.
class PlainPoints {
public:
    PlainPoints()
        : program_("plain points",
                   "#version 450 core\nlayout(location = 0) in vec3 p; layout(location = 0) uniform mat4 m;"
                   "void main() { gl_Position = m * vec4(p, 1.0); }",
                   "#version 450 core\nout vec4 colour; void main() { colour = vec4(1.0); }"),
          layout_("plain points") {
        glEnableVertexArrayAttrib(layout_.name(), 0);
        glVertexArrayAttribFormat(layout_.name(), 0, 3, GL_FLOAT, GL_FALSE, 0);
    }

    void draw(unsigned vbo, const DrawParams& params, const Target& target) const {
        target.bind();
        glClear(GL_COLOR_BUFFER_BIT);
        program_.use();
        glUniformMatrix4fv(0, 1, GL_FALSE, glm::value_ptr(params.camera.view_projection(params.size)));
        layout_.bind();
        glPointSize(1);
        constexpr std::size_t batch = std::size_t{1} << 26;
        for (std::size_t first = 0; first < params.count; first += batch) {
            glVertexArrayVertexBuffer(layout_.name(), 0, vbo, static_cast<GLintptr>(first * sizeof(Vec4)),
                                      sizeof(Vec4));
            glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(std::min(batch, params.count - first)));
        }
    }

private:
    Program program_;
    GlVertexArray layout_;
};

double free_bytes() {
    return static_cast<double>(device_memory_use().free_bytes);
}

/// Returns the milliseconds of a frame, as the median of five rounds of about 100 ms.
double time_of(const std::function<double(std::uint64_t)>& time) {
    // A frame this slow is steady enough to time only once.
    if (const double once = time(1); once > 500) return time(1);
    const auto frames = static_cast<std::uint64_t>(std::max(100 / time(1), 1.0));
    return median_times({[&] { return time(frames); }}, 5).front();
}

struct MoteTimes {
    std::array<double, style_names.size()> splat{};
    std::array<double, style_names.size()> external{};  ///< The same in mode `external`, if that works.
    double gl = 0;
    double free_bytes = 0;
    DrawParams params;
};

MoteTimes time_mote(const Machine& machine, std::size_t count, const Target& target) {
    MoteTimes times;

    Viewer viewer(machine, SceneRequest::of_default(count), {Mode::interop}, {Renderer::splat});
    viewer.frame(settling_steps, target);
    const auto time = [&] {
        return time_of([&](std::uint64_t frames) { return time_steps(viewer, frames, target); });
    };
    const auto time_each_style = [&] {
        decltype(times.splat) each{};
        for (const Style style : {Style::points, Style::glow}) {
            viewer.display.settings().style = style;
            each.at(static_cast<std::size_t>(style)) = time();
        }
        return each;
    };
    times.splat = time_each_style();
    times.free_bytes = free_bytes();
    viewer.set_renderer(Renderer::gl);
    times.gl = time();
    times.params = viewer.display.draw_params(target.size);
    if (machine.problem_with({Mode::external})) return times;

    // A billion particles may not fit twice, so the scene is made small for the switch.
    viewer.set_renderer(Renderer::splat);
    viewer.set_count(1);
    viewer.set_mode(Mode::external);
    viewer.set_count(count);
    viewer.frame(settling_steps, target);
    times.external = time_each_style();
    return times;
}

std::optional<Goal> goal_for(std::size_t count, Style style) {
    if (count == 16'000'000) return Goal{"times_classic", 15};
    if (count == 1'000'000'000) return Goal{"frames_per_s", style == Style::points ? 45.0 : 30.0};
    return std::nullopt;
}

// Times mote and then the classic loop. They run one after the other, since a billion particles fit in memory
// only once.
void measure(Bench& bench, const Machine& machine, std::size_t count, const Target& target,
             double free_at_first) {
    const MoteTimes mote = time_mote(machine, count, target);
    ClassicLoop loop(SceneRequest::of_default(count).settings, settling_steps);
    const PlainPoints points;
    const double classic = time_of([&](std::uint64_t frames) {
        return loop.time_steps(frames, [&](unsigned vbo) { points.draw(vbo, mote.params, target); });
    });
    const auto add = [&](const std::string& name, double ms, std::optional<Goal> goal = {}) {
        bench.add(fmt::format("{} {}", format_count(count), name),
                  {{"ms_per_frame", ms}, {"frames_per_s", 1000 / ms}, {"times_classic", classic / ms}},
                  std::move(goal));
    };
    add("classic", classic);
    add("gl glow", mote.gl);
    for (const Style style : {Style::glow, Style::points}) {
        const auto i = static_cast<std::size_t>(style);
        add(fmt::format("splat {}", style_names.at(i)), mote.splat.at(i), goal_for(count, style));
        if (mote.external.at(i) == 0) continue;
        add(fmt::format("external splat {}", style_names.at(i)), mote.external.at(i),
            count == 1'000'000'000 ? std::optional(Goal{"frames_per_s", style == Style::points ? 75.0 : 62.0})
                                   : std::nullopt);
    }
    constexpr double gib = 1 << 30;
    bench.add(format_count(count) + " splat memory", {{"gib", (free_at_first - mote.free_bytes) / gib}},
              Goal{"gib", (std::floor(3300 * static_cast<double>(count) / gib) / 100) + 1, true});
}

}  // namespace

void bench_render(Bench& bench) {
    const Headless headless;
    bench.use(headless.machine(), Placement{Mode::interop});
    const GlFramebuffer canvas = make_canvas({1920, 1080});
    // Read the free memory only once, since the driver keeps some of what is freed.
    const double free_at_first = free_bytes();
    for (const std::size_t count :
         bench.counts({1'000'000, 4'000'000, 16'000'000, 100'000'000, 1'000'000'000})) {
        try {
            measure(bench, headless.machine(), count, canvas.target(), free_at_first);
        } catch (const AllocationError& error) {
            bench.skip(format_count(count), error.summary());
        }
    }
}

}  // namespace mote::app
