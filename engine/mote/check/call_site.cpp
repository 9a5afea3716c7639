#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <mote/check/call_site.hpp>
#include <mote/core/detail/text.hpp>

namespace mote::check {
namespace {

/// Returns the executable or shared library that holds some code.
const link_map* object_at(void* code) {
    Dl_info info{};
    link_map* object = nullptr;
    dladdr1(code, &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
    return object;
}

/// Asks addr2line for the lines of a call. There are several if the call is in an inlined function, and the
/// innermost comes first. There are none outside the file that the layer was linked into.
std::vector<SourceLine> lines_at(void* return_address) {
    const link_map* object = object_at(return_address);
    if (object == nullptr || object != object_at(reinterpret_cast<void*>(&object_at))) return {};
    // The file is named by its descriptor, so that the shell never sees its name.
    const int file = open(*object->l_name != '\0' ? object->l_name : "/proc/self/exe", O_RDONLY);
    if (file < 0) return {};
    const std::uintptr_t call = reinterpret_cast<std::uintptr_t>(return_address) - object->l_addr - 1;
    const std::string command =
        detail::text("addr2line -i -e /dev/fd/", file, " 0x", std::hex, call, " 2>/dev/null");
    std::vector<SourceLine> lines;
    if (std::FILE* answer = popen(command.c_str(), "r")) {  // NOLINT(bugprone-command-processor)
        for (std::array<char, 4200> buffer{}; std::fgets(buffer.data(), buffer.size(), answer) != nullptr;) {
            const std::string text = buffer.data();
            const std::size_t colon = std::min(text.rfind(':'), text.size() - 1);
            if (const long line = std::strtol(text.c_str() + colon + 1, nullptr, 10); line > 0)
                lines.push_back({text.substr(0, colon), static_cast<int>(line)});
        }
        pclose(answer);
    }
    close(file);
    return lines;
}

/// Whether a line is in a library's header, or in code that nvcc generated.
bool is_in_library(const SourceLine& place) {
    return place.file.find("/include/") != std::string::npos || place.file.ends_with(".stub.c");
}

}  // namespace

std::string SourceLine::text() const {
    return file.empty() ? "an unknown line" : detail::text(file.substr(file.rfind('/') + 1), ':', line);
}

CallSite CallSite::from(void* return_address) {
    std::array<void*, 32> stack{};
    auto* end = stack.begin() + backtrace(stack.data(), stack.size());
    auto* first = std::find(stack.begin(), end, return_address);
    CallSite site;
    site.return_addresses_.front() = return_address;
    std::copy_n(first, std::min(end - first, std::ssize(site.return_addresses_)),
                site.return_addresses_.begin());
    return site;
}

SourceLine CallSite::source_line() const {
    SourceLine innermost;
    for (void* address : return_addresses_) {
        if (address == nullptr) break;
        const std::vector<SourceLine> lines = lines_at(address);
        if (innermost.file.empty() && !lines.empty()) innermost = lines.front();
        if (const auto own = std::ranges::find_if_not(lines, is_in_library); own != lines.end()) return *own;
    }
    return innermost;
}

}  // namespace mote::check
