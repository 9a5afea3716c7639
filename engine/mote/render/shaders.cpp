#include <fmt/core.h>

#include <mote/io/embedded.hpp>
#include <mote/render/shaders.hpp>

namespace mote {
namespace {

/// Returns an embedded shader's source, with the macros defined after the #version line. It expands the
/// #include lines too, since GLSL has no #include of its own.
std::string source_of(std::string_view name, std::string_view ending,
                      std::initializer_list<std::string_view> macros) {
    std::string source(embedded_file(fmt::format("shaders/{}{}", name, ending)));
    constexpr std::string_view include = "#include \"";
    for (std::size_t at = source.find(include); at != std::string::npos; at = source.find(include, at)) {
        const std::size_t first = at + include.size();
        const std::size_t end = source.find('"', first);
        source.replace(at, end + 1 - at,
                       embedded_file(fmt::format("shaders/{}", source.substr(first, end - first))));
    }
    std::string definitions;
    for (const std::string_view macro : macros) definitions += fmt::format("#define {}\n", macro);
    return source.insert(source.find('\n') + 1, definitions);
}

std::string label_of(std::string label, std::initializer_list<std::string_view> macros) {
    for (const std::string_view macro : macros) label.append(" ").append(macro);
    return label;
}

}  // namespace

void Shaders::use(std::string_view vertex, std::string_view fragment,
                  std::initializer_list<std::string_view> macros) {
    const std::string label = label_of(fmt::format("{} {}", vertex, fragment), macros);
    if (!programs_.contains(label))
        programs_.try_emplace(label, label.c_str(), source_of(vertex, ".vert", macros),
                              source_of(fragment, ".frag", macros));
    programs_.at(label).use();
}

void Shaders::use_compute(std::string_view name, std::initializer_list<std::string_view> macros) {
    const std::string label = label_of(std::string(name), macros);
    if (!programs_.contains(label))
        programs_.try_emplace(label, label.c_str(), source_of(name, ".comp", macros));
    programs_.at(label).use();
}

}  // namespace mote
