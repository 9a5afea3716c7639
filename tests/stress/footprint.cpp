#include "stress/footprint.hpp"

#include <GL/glew.h>

#include <gtest/gtest.h>
#include <malloc.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include <mote/core/detail/sizes.hpp>

namespace mote::test {
namespace {

/// Counts the OpenGL objects of these kinds by trying names. OpenGL has no list of its objects, but drivers
/// count names up from 1.
std::size_t count_names(std::initializer_list<PFNGLISBUFFERPROC> kinds) {
    constexpr GLuint names_to_try = 1 << 19;
    std::size_t count = 0;
    for (const auto is_one : kinds) {
        for (GLuint name = 1; name < names_to_try; ++name) count += is_one(name);
    }
    return count;
}

/// Leaves out eventfds, of which the viewer makes none itself. On Debian 13, one stays behind for each tab
/// that a test plays, since each has a context of libwebsockets.
std::size_t count_open_files() {
    std::size_t count = 0;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
        std::error_code closed_meanwhile;
        count += std::filesystem::read_symlink(entry, closed_meanwhile) != "anon_inode:[eventfd]" ? 1 : 0;
    }
    return count;
}

std::size_t resident_bytes_now() {
    malloc_trim(0);
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * static_cast<std::size_t>(getpagesize());
}

}  // namespace

Footprint Footprint::measure(const Machine& machine) {
    // The objects are counted before the bytes, because newer versions of Mesa allocate room for every name
    // that they are asked about.
    const std::size_t objects =
        count_names({glIsBuffer, glIsTexture, glIsFramebuffer, glIsVertexArray, glIsQuery});
    const std::size_t programs = count_names({glIsProgram});
    const DeviceMemoryUse gpu = machine.device ? device_memory_use() : DeviceMemoryUse{};
    const auto heap = mallinfo2();
    return {heap.uordblks + heap.hblkhd,
            resident_bytes_now(),
            gpu.total_bytes - gpu.free_bytes,
            objects,
            programs,
            count_open_files()};
}

void Footprint::expect_no_more_than(const Footprint& before) const {
    EXPECT_LE(gl_objects, before.gl_objects);
    EXPECT_LE(gl_programs, before.gl_programs + 4);  // a rare variant is compiled at its first use
    EXPECT_LE(open_files, before.open_files);
    EXPECT_LE(gpu_bytes, before.gpu_bytes + (16 * mebibyte));
#ifndef __SANITIZE_ADDRESS__  // ASan holds freed memory back, and looks for leaks itself
    EXPECT_LE(heap_bytes, before.heap_bytes + (8 * mebibyte));
    EXPECT_LE(resident_bytes, before.resident_bytes + (32 * mebibyte));
#endif
}

std::ostream& operator<<(std::ostream& out, const Footprint& footprint) {
    return out << "heap " << detail::format_bytes(footprint.heap_bytes) << ", resident "
               << detail::format_bytes(footprint.resident_bytes) << ", GPU "
               << detail::format_bytes(footprint.gpu_bytes) << ", " << footprint.gl_objects
               << " OpenGL objects, " << footprint.gl_programs << " programs, " << footprint.open_files
               << " open files";
}

}  // namespace mote::test
