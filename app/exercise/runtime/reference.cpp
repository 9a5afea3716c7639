#include "exercise/runtime/reference.hpp"

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include <mote/check/tracker.hpp>
#include <mote/core/detail/text.hpp>

#include "exercise/runtime/faults.hpp"
#include "supplied/formulas.h"

// These read OpenGL past the checking layer, which must judge the student's calls alone.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" decltype(glGetNamedBufferSubData) __real_glGetNamedBufferSubData;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace mote::exercise {
namespace {

using detail::text;

constexpr std::array<std::uint8_t, 3> stale_colour{201, 17, 99};

/// Where a draw finds its positions: in attribute 0, or else in the array of glVertexPointer.
struct Positions {
    GLint buffer = 0;
    GLint stride = 0;
    void* offset = nullptr;

    static Positions of_draw() {
        Positions found;
        GLint is_enabled = 0;
        GLint components = 0;
        GLint profile = 0;
        glGetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &is_enabled);
        glGetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
        if (is_enabled != 0) {
            GLint binding = 0;
            GLint64 offset = 0;
            glGetVertexAttribiv(0, GL_VERTEX_ATTRIB_BINDING, &binding);
            glGetIntegeri_v(GL_VERTEX_BINDING_BUFFER, static_cast<GLuint>(binding), &found.buffer);
            glGetIntegeri_v(GL_VERTEX_BINDING_STRIDE, static_cast<GLuint>(binding), &found.stride);
            glGetInteger64i_v(GL_VERTEX_BINDING_OFFSET, static_cast<GLuint>(binding), &offset);
            found.offset = std::bit_cast<void*>(offset);
        } else if ((profile & GL_CONTEXT_CORE_PROFILE_BIT) == 0 && glIsEnabled(GL_VERTEX_ARRAY) == GL_TRUE) {
            glGetIntegerv(GL_VERTEX_ARRAY_BUFFER_BINDING, &found.buffer);
            glGetIntegerv(GL_VERTEX_ARRAY_STRIDE, &found.stride);
            glGetIntegerv(GL_VERTEX_ARRAY_SIZE, &components);
            glGetPointerv(GL_VERTEX_ARRAY_POINTER, &found.offset);
            if (found.stride == 0) found.stride = 4 * components;
        }
        return found;
    }

    [[nodiscard]] check::GlName name() const {
        return {check::GlName::Kind::buffer, static_cast<GLuint>(buffer)};
    }

    /// Returns the x and y of the vertices, as far as the buffer has them.
    [[nodiscard]] std::vector<float2> read(int first, int count) const {
        std::vector<char> bytes(check::size_of(name()));
        __real_glGetNamedBufferSubData(name().name, 0, std::ssize(bytes), bytes.data());
        std::vector<float2> points;
        for (int i = first; i < first + count; ++i) {
            const std::size_t at = std::bit_cast<std::size_t>(offset) +
                                   static_cast<std::size_t>(i) * static_cast<std::size_t>(stride);
            if (at + sizeof(float2) > bytes.size()) break;
            std::memcpy(&points.emplace_back(), &bytes[at], sizeof(float2));
        }
        return points;
    }
};

/// Returns the points that a frame must draw. Frame -1 of the curve is its start.
std::vector<float4> points_of(Expected expected, int frame, int count) {
    std::vector<float4> points =
        expected == Expected::curve ? first_points() : std::vector<float4>(static_cast<std::size_t>(count));
    for (int pass = expected == Expected::curve ? 0 : frame; pass <= frame; ++pass) {
        const std::vector<float4> before = points;
        for (int i = 0; i < count; ++i)
            points[static_cast<std::size_t>(i)] =
                expected == Expected::curve ? stepped(before.data(), i, count) : place_of(i, count, frame);
    }
    return points;
}

/// Returns the indices of the points that are out of place. The GPU's sines round otherwise than the CPU's.
std::vector<std::size_t> misplaced(const std::vector<float2>& drawn, const std::vector<float4>& right) {
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < drawn.size(); ++i) {
        const bool is_near = std::hypot(drawn[i].x - right[i].x, drawn[i].y - right[i].y) < 1e-4F;
        if (!is_near) indices.push_back(i);
    }
    return indices;
}

/// Fills the window with a colour of its own. A real window's contents are undefined after a swap, and this
/// shows up a program that relies on them.
void spoil_window() {
    std::array<float, 4> own{};
    glGetFloatv(GL_COLOR_CLEAR_VALUE, own.data());
    glClearColor(stale_colour[0] / 255.0F, stale_colour[1] / 255.0F, stale_colour[2] / 255.0F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glClearColor(own[0], own[1], own[2], own[3]);
}

/// These two say what is wrong with a frame. They return nothing if it is right.
std::string fault_in_points(Expected expected, int frame, const Positions& positions, int first, int count,
                            int wanted) {
    if (positions.buffer == 0) return "draws with no VBO as its vertex attribute 0.";
    if (count != wanted) return text("draws ", count, " points, and should draw ", wanted, '.');

    const std::vector<float2> drawn = positions.read(first, count);
    if (std::ssize(drawn) < count)
        return text("draws ", count, " points from a VBO that holds only ", drawn.size(), '.');
    const std::vector<float4> right = points_of(expected, frame, count);
    if (const std::vector<std::size_t> wrong = misplaced(drawn, right); !wrong.empty()) {
        if (misplaced(drawn, points_of(expected, frame - 1, count)).empty())
            return "draws the points as they were one step earlier.";
        const std::size_t i = wrong.front();
        return text(
            "draws ", wrong.size(), " of its ", count, " points in the wrong place. The first is point ", i,
            ", which is at (", drawn[i].x, ", ", drawn[i].y, ") and belongs at (", right[i].x, ", ",
            right[i].y, ").",
            std::isnan(drawn[i].x)
                ? " NaN may mean that CUDA was told to discard the contents of a buffer that it reads."
                : "");
    }
    return "";
}

std::string fault_in_ripples(int frame, const std::vector<std::uint8_t>& rgb, int width) {
    if (width != window_side || std::ssize(rgb) != 3L * window_side * window_side)
        return text("is not ", window_side, " by ", window_side, " pixels.");
    int wrong = 0;
    int first = 0;
    for (int pixel = window_side * window_side; pixel-- > 0;) {
        const uchar4 right = colour_of(pixel % width, pixel / width, frame);
        const std::uint8_t* shown = &rgb[3 * static_cast<std::size_t>(pixel)];
        if (std::abs(shown[0] - right.x) + std::abs(shown[1] - right.y) + std::abs(shown[2] - right.z) <= 3)
            continue;
        ++wrong;
        first = pixel;
    }
    if (wrong > 0)
        return text("has ", wrong, " of its ", window_side * window_side,
                    " pixels in the wrong colour. The first is at x = ", first % width,
                    ", y = ", first / width, '.');
    return "";
}

}  // namespace

void Reference::fail(const char* rule, const std::string& message) const {
    // After any other finding, a wrong picture is only its consequence.
    if (check::finding_count() == 0) report_fault(rule, text("Frame ", frame_, ' ', message));
}

void Reference::before_draw(int first, int count, int window_pixels) {
    if (check::finding_count() > 0 || expected_ == Expected::anything || expected_ == Expected::ripples)
        return;
    if (std::exchange(has_drawn_, true))
        fail("wrong-result", "is drawn a second time before glfwSwapBuffers has shown it.");
    const Positions positions = Positions::of_draw();
    const int wanted = expected_ == Expected::resized_spiral ? window_pixels / 5 : point_count;
    if (const std::string fault = fault_in_points(expected_, frame_, positions, first, count, wanted);
        !fault.empty())
        fail("wrong-result", fault);
    if (!is_on_gpu_ && std::ranges::count(check::locked_tracker()->used_by_cuda(), positions.name()) == 0)
        fail("not-shared", "draws the right points, but no kernel ever wrote them into the VBO itself.");
}

void Reference::judge_ripples(const std::vector<std::uint8_t>& rgb, int width) const {
    if (const std::string fault = fault_in_ripples(frame_, rgb, width); !fault.empty())
        fail("wrong-result", fault);
    if (!is_on_gpu_ && check::locked_tracker()->used_by_cuda().empty())
        fail("not-shared",
             "shows the right picture, but CUDA never wrote it into a shared texture or buffer.");
}

void Reference::judge_points_picture(const std::vector<std::uint8_t>& rgb) const {
    // No point of any exercise comes near the first pixel, so that has the colour of the background.
    std::size_t lit = 0;
    for (auto pixel = rgb.begin(); pixel != rgb.end(); pixel += 3)
        lit += std::equal(pixel, pixel + 3, rgb.begin()) ? 0U : 1U;
    if (!has_drawn_) {
        fail("wrong-result", "is shown with no call of glDrawArrays.");
    } else if (std::equal(stale_colour.begin(), stale_colour.end(), rgb.begin())) {
        fail("wrong-result", "is drawn over whatever the window held before.");
    } else if (lit < 1000) {
        fail("wrong-result",
             "has the right points in its VBO, but they do not appear in the window. Look at the shaders.");
    }
}

void Reference::end_frame(const std::vector<std::uint8_t>& rgb, int width) {
    if (expected_ == Expected::ripples) {
        judge_ripples(rgb, width);
    } else if (expected_ != Expected::anything) {
        judge_points_picture(rgb);
        spoil_window();
    }
    has_drawn_ = false;
    ++frame_;
}

}  // namespace mote::exercise
