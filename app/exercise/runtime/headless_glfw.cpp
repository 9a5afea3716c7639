// A stand-in for GLFW, with which an unchanged program runs without a display. Its one window is an
// off-screen surface of EGL. It asks to close after a few frames, and each frame is compared with the
// reference.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLFW/glfw3.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <optional>
#include <utility>

#include <mote/check/gl_state.hpp>

#include "exercise/runtime/faults.hpp"
#include "exercise/runtime/reference.hpp"

struct GLFWwindow {  // NOLINT(readability-identifier-naming)
    EGLDisplay display = nullptr;
    EGLSurface surface = nullptr;
    EGLContext context = nullptr;
    int width = 0;
    int height = 0;
    bool should_close = false;
    int polls_in_frame = 0;
    GLFWframebuffersizefun on_resize = nullptr;
    GLFWwindowsizefun on_window_resize = nullptr;
    void* user_pointer = nullptr;
    std::optional<mote::exercise::Reference> reference;
};

namespace mote::exercise {
namespace {

// NOLINTBEGIN(bugprone-unchecked-optional-access): a window has its reference from its creation on
GLFWwindow the_window;
bool is_started = false;
bool wants_core = false;

template <class Function>
Function* from_egl(const char* name) {
    return reinterpret_cast<Function*>(eglGetProcAddress(name));
}

/// Opens an EGL device: one that CUDA knows for a run on the GPU, and otherwise any, with NVIDIA's last.
EGLDisplay open_device(bool is_on_gpu) {
    auto* list = from_egl<std::remove_pointer_t<PFNEGLQUERYDEVICESEXTPROC>>("eglQueryDevicesEXT");
    auto* ask = from_egl<std::remove_pointer_t<PFNEGLQUERYDEVICEATTRIBEXTPROC>>("eglQueryDeviceAttribEXT");
    std::array<EGLDeviceEXT, 32> devices{};
    EGLint count = 0;
    if (list == nullptr || ask == nullptr || list(devices.size(), devices.data(), &count) == EGL_FALSE)
        count = 0;
    for (const bool wants_cuda : {is_on_gpu, true}) {
        for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
            EGLAttrib index = 0;
            if ((ask(devices.at(i), EGL_CUDA_DEVICE_NV, &index) == EGL_TRUE) != wants_cuda) continue;
            if (is_on_gpu && index != 0) continue;  // the program will use CUDA's first device
            EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices.at(i), nullptr);
            if (eglInitialize(display, nullptr, nullptr) == EGL_TRUE) return display;
        }
    }
    end_for_want_of("EGL finds no device; install Mesa (apt install libegl-mesa0 libgl1-mesa-dri)");
}

void create_context(GLFWwindow& window) {
    constexpr std::array<EGLint, 13> wanted{EGL_SURFACE_TYPE,
                                            EGL_PBUFFER_BIT,
                                            EGL_RENDERABLE_TYPE,
                                            EGL_OPENGL_BIT,
                                            EGL_RED_SIZE,
                                            8,
                                            EGL_ALPHA_SIZE,
                                            8,
                                            EGL_DEPTH_SIZE,
                                            24,
                                            EGL_BLUE_SIZE,
                                            8,
                                            EGL_NONE};
    const std::array<EGLint, 5> size{EGL_WIDTH, window.width, EGL_HEIGHT, window.height, EGL_NONE};
    const std::array<EGLint, 9> kind{
        EGL_CONTEXT_MAJOR_VERSION,
        4,
        EGL_CONTEXT_MINOR_VERSION,
        5,
        EGL_CONTEXT_OPENGL_PROFILE_MASK,
        wants_core ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
        EGL_CONTEXT_OPENGL_DEBUG,
        EGL_TRUE,
        EGL_NONE};
    EGLConfig config = nullptr;
    EGLint count = 0;
    eglBindAPI(EGL_OPENGL_API);
    eglChooseConfig(window.display, wanted.data(), &config, 1, &count);
    window.surface = eglCreatePbufferSurface(window.display, config, size.data());
    window.context = eglCreateContext(window.display, config, EGL_NO_CONTEXT, kind.data());
    if (window.surface == nullptr || window.context == nullptr)
        end_for_want_of("EGL gives no off-screen window with OpenGL 4.5");
}

void report_gl_error(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum /*severity*/, GLsizei /*length*/,
                     const GLchar* message, const void* /*user*/) {
    if (type == GL_DEBUG_TYPE_ERROR) report_fault("opengl-error", std::string("OpenGL says: ") + message);
}

/// Returns the window's pixels, and leaves OpenGL's state as it was.
std::vector<std::uint8_t> read_window(const GLFWwindow& window) {
    std::array<GLint, 3> old{};
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, old.data());
    glGetIntegerv(GL_PIXEL_PACK_BUFFER_BINDING, &old[1]);
    glGetIntegerv(GL_PACK_ALIGNMENT, &old[2]);
    const auto set = [](const std::array<GLint, 3>& state) {
        glBindFramebuffer(GL_READ_FRAMEBUFFER, static_cast<GLuint>(state[0]));
        glBindBuffer(GL_PIXEL_PACK_BUFFER, static_cast<GLuint>(state[1]));
        glPixelStorei(GL_PACK_ALIGNMENT, state[2]);
    };
    set({0, 0, 1});
    std::vector<std::uint8_t> rgb(3UL * static_cast<std::size_t>(window.width) *
                                  static_cast<std::size_t>(window.height));
    glReadPixels(0, 0, window.width, window.height, GL_RGB, GL_UNSIGNED_BYTE, rgb.data());
    set(old);
    return rgb;
}

GLFWwindow& checked(GLFWwindow* window) {
    if (window != &the_window || window->context == nullptr)
        end_with_fault("glfw-error", "GLFW is given a window that does not exist.");
    return *window;
}

/// The clock goes by the frames, so that every check of a program draws the same pictures.
double clock_offset = 0;
double frame_clock() {
    return the_window.reference ? (the_window.reference->frame() + 1) / 60.0 : 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

int glfwInit() {
    is_started = true;
    return GLFW_TRUE;
}

void glfwWindowHint(int hint, int value) {
    if (hint == GLFW_OPENGL_PROFILE) wants_core = value == GLFW_OPENGL_CORE_PROFILE;
}

GLFWwindow* glfwCreateWindow(int width, int height, const char* /*title*/, GLFWmonitor* /*monitor*/,
                             GLFWwindow* /*shared*/) {
    if (!is_started) end_with_fault("glfw-error", "A window is created before glfwInit.");
    if (the_window.reference) end_with_fault("glfw-error", "The check can give a program only one window.");
    if (std::min(width, height) < 2 || std::max(width, height) > 4096)
        end_with_fault("glfw-error", "The check's window has from 2 to 4096 pixels on a side.");
    int expected = 0;
    bool is_on_gpu = false;
    std::ifstream(run_files::task) >> expected >> is_on_gpu;
    the_window = {.display = open_device(is_on_gpu), .width = width, .height = height};
    the_window.reference.emplace(static_cast<Expected>(expected), is_on_gpu);
    create_context(the_window);
    return &the_window;
}

void glfwMakeContextCurrent(GLFWwindow* window) {
    eglBindAPI(EGL_OPENGL_API);
    if (window == nullptr) {
        eglMakeCurrent(the_window.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        return;
    }
    eglMakeCurrent(checked(window).display, window->surface, window->surface, window->context);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(report_gl_error, nullptr);
}

void glfwDestroyWindow(GLFWwindow* /*window*/) {
    if (the_window.context == nullptr) return;
    glfwMakeContextCurrent(nullptr);
    eglDestroyContext(the_window.display, std::exchange(the_window.context, nullptr));
    eglDestroySurface(the_window.display, the_window.surface);
}

void glfwTerminate() {
    glfwDestroyWindow(&the_window);
}

// This takes the place of OpenGL's own function, to see the vertices at the moment when they are drawn.
void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
    if (check::has_current_context())
        the_window.reference->before_draw(first, count, the_window.width * the_window.height);
    reinterpret_cast<decltype(glDrawArrays)*>(dlsym(RTLD_NEXT, "glDrawArrays"))(mode, first, count);
}

void glfwSwapBuffers(GLFWwindow* window) {
    Reference& reference = *checked(window).reference;
    if (!check::has_current_context())
        end_with_fault("no-context", "A frame is shown with no current OpenGL context.");
    const std::vector<std::uint8_t> rgb = read_window(*window);
    reference.end_frame(rgb, window->width);
    std::ofstream picture(run_files::picture, std::ios::binary);
    picture << reference.frame() << ' ' << window->width << ' ' << window->height << '\n';
    picture.write(reinterpret_cast<const char*>(rgb.data()), std::ssize(rgb)).flush();
    if (reference.frame() > 2 * frame_count)
        end_with_fault("does-not-end",
                       window->should_close
                           ? "The program goes on drawing after its window has asked to close."
                           : "The program never handles its window's events, so it cannot be closed.");
    window->polls_in_frame = 0;

    // The window shrinks after a third of the frames, and grows back after two thirds.
    if (!reference.resizes() ||
        (reference.frame() != frame_count / 3 && reference.frame() != 2 * frame_count / 3))
        return;
    eglQuerySurface(window->display, window->surface, EGL_WIDTH, &window->width);
    if (reference.frame() == frame_count / 3) window->width /= 2;
    for (const auto callback : {window->on_window_resize, window->on_resize}) {
        if (callback != nullptr) callback(window, window->width, window->height);
    }
}

void glfwPollEvents() {
    if (!the_window.reference) return;
    if (the_window.reference->frame() >= frame_count) the_window.should_close = true;
    if (++the_window.polls_in_frame > 100)
        end_with_fault("does-not-end",
                       "The program goes round its loop, and never shows a frame with glfwSwapBuffers.");
}

int glfwWindowShouldClose(GLFWwindow* window) {
    return checked(window).should_close ? GLFW_TRUE : GLFW_FALSE;
}

void glfwSetWindowShouldClose(GLFWwindow* window, int value) {
    checked(window).should_close = value != 0;
}

void glfwGetFramebufferSize(GLFWwindow* window, int* width, int* height) {
    if (width != nullptr) *width = checked(window).width;
    if (height != nullptr) *height = checked(window).height;
}

void glfwGetWindowSize(GLFWwindow* window, int* width, int* height) {
    glfwGetFramebufferSize(window, width, height);
}

GLFWframebuffersizefun glfwSetFramebufferSizeCallback(GLFWwindow* window, GLFWframebuffersizefun callback) {
    return std::exchange(checked(window).on_resize, callback);
}

GLFWwindowsizefun glfwSetWindowSizeCallback(GLFWwindow* window, GLFWwindowsizefun callback) {
    return std::exchange(checked(window).on_window_resize, callback);
}

void glfwSetWindowUserPointer(GLFWwindow* window, void* pointer) {
    checked(window).user_pointer = pointer;
}

void* glfwGetWindowUserPointer(GLFWwindow* window) {
    return checked(window).user_pointer;
}

double glfwGetTime() {
    return frame_clock() + clock_offset;
}

void glfwSetTime(double time) {
    clock_offset = time - frame_clock();
}

GLFWglproc glfwGetProcAddress(const char* name) {
    return eglGetProcAddress(name);
}

int glfwExtensionSupported(const char* name) {
    GLint count = 0;
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLuint i = 0; i < static_cast<GLuint>(count); ++i) {
        if (std::string_view(name) == reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, i)))
            return GLFW_TRUE;
    }
    return GLFW_FALSE;
}

// Nobody types or clicks in this window, and nobody sees its title.
void glfwSwapInterval(int /*frames*/) {}
void glfwSetWindowTitle(GLFWwindow* /*window*/, const char* /*title*/) {}
int glfwGetKey(GLFWwindow* /*window*/, int /*key*/) {
    return GLFW_RELEASE;
}
int glfwGetMouseButton(GLFWwindow* /*window*/, int /*button*/) {
    return GLFW_RELEASE;
}
void glfwGetCursorPos(GLFWwindow* /*window*/, double* x, double* y) {
    *x = *y = 0;
}
GLFWkeyfun glfwSetKeyCallback(GLFWwindow* /*window*/, GLFWkeyfun /*callback*/) {
    return nullptr;
}
GLFWerrorfun glfwSetErrorCallback(GLFWerrorfun /*callback*/) {
    return nullptr;
}
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
// NOLINTEND(bugprone-unchecked-optional-access)

}  // namespace mote::exercise
