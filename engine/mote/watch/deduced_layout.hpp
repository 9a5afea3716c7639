#pragma once

// Writes the layout of a C++ type as text, for <mote/watch.h>. It is valid as C++11, and so shares nothing
// with <mote/core/layout.hpp>.

// C++11 lacks the newer forms that the linter asks for.
// NOLINTBEGIN(modernize-*, readability-*)
#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <type_traits>

struct __half;         // NOLINT(bugprone-reserved-identifier)
struct __nv_bfloat16;  // NOLINT(bugprone-reserved-identifier)

/// MOTE_WATCH_LAYOUT specialises this for a struct.
template <class Struct>
struct mote_watch_members;

namespace mote_watch_detail {

/// Ranks overloads: of those that fit, the one with the highest number is chosen.
template <int Rank>
struct Prefer : Prefer<Rank - 1> {};
template <>
struct Prefer<0> {};

/// Collects the numbers in one element, by walking through a sample of it.
class Fields {
public:
    explicit Fields(const void* element) : element_(static_cast<const char*>(element)) {}

    template <class T>
    void add(const std::string& name, const T& part) {
        add_as(name, part, Prefer<6>());
    }

    /// Adds members whose names are in a list with commas, as the preprocessor makes it.
    template <class First, class... Rest>
    void add_members(const std::string& outer, const std::string& names, const First& first,
                     const Rest&... rest) {
        const std::size_t start = names.find_first_not_of(' ');
        const std::size_t comma = names.find(',');
        add(joined(outer, names.substr(start, names.find_first_of(" ,", start) - start)), first);
        add_members(outer, names.substr(comma + 1), rest...);
    }
    void add_members(const std::string&, const std::string&) {}

    /// Returns the layout of an element of that size. The bytes between the fields are padding.
    std::string text(std::size_t element_size) const {
        std::string all;
        std::size_t end = 0;
        for (const auto& field : fields_) {
            if (field.first < end) continue;  // it overlaps the one before, as in a union
            all += padding(field.first - end) + field.second.text + ',';
            end = field.first + field.second.size;
        }
        return all + padding(element_size - end);
    }

private:
    struct Item {
        std::string text;
        std::size_t size;
    };

    static std::string joined(const std::string& outer, const std::string& inner) {
        return outer.empty() ? inner : outer + '.' + inner;
    }
    static std::string padding(std::size_t bytes) {
        return bytes == 0 ? "" : "_:u8[" + std::to_string(bytes) + "],";
    }

    template <class T>
    void add_number(const std::string& name, const T& number, const std::string& type) {
        const auto offset = static_cast<std::size_t>(reinterpret_cast<const char*>(&number) - element_);
        fields_.insert({offset, Item{name + ':' + type, sizeof number}});
    }

    template <class T>
    auto add_as(const std::string& name, const T& part, Prefer<6>)
        -> decltype(void(sizeof(mote_watch_members<T>))) {
        static_cast<const mote_watch_members<T>&>(part).mote_add_members(*this, name);
    }
    void add_as(const std::string& name, const __half& part, Prefer<6>) {
        add_number(name, reinterpret_cast<const short&>(part), "f16");
    }
    void add_as(const std::string& name, const __nv_bfloat16& part, Prefer<6>) {
        add_number(name, reinterpret_cast<const short&>(part), "bf16");
    }
    template <class T>
    typename std::enable_if<std::is_arithmetic<T>::value>::type add_as(const std::string& name, const T& part,
                                                                       Prefer<6>) {
        static_assert(sizeof(T) <= 8, "numbers wider than 64 bits have no layout");
        const char integer = std::is_signed<T>::value ? 'i' : 'u';
        add_number(name, part,
                   (std::is_floating_point<T>::value ? 'f' : integer) + std::to_string(8 * sizeof(T)));
    }
    template <class T>
    typename std::enable_if<std::is_enum<T>::value>::type add_as(const std::string& name, const T& part,
                                                                 Prefer<6>) {
        add(name, reinterpret_cast<const typename std::underlying_type<T>::type&>(part));
    }
    template <class T, std::size_t Length>
    void add_as(const std::string& name, const T (&part)[Length], Prefer<6>) {
        for (std::size_t i = 0; i < Length; ++i) add(joined(name, std::to_string(i)), part[i]);
    }
    template <class T, std::size_t Length>
    void add_as(const std::string& name, const std::array<T, Length>& part, Prefer<6>) {
        for (std::size_t i = 0; i < Length; ++i) add(joined(name, std::to_string(i)), part[i]);
    }
    template <class T>
    auto add_as(const std::string& name, const T& part, Prefer<5>) ->
        typename std::enable_if<2 * sizeof(part.imag()) == sizeof(T)>::type {
        const auto* parts = reinterpret_cast<const typename std::decay<decltype(part.imag())>::type*>(&part);
        add_members(name, "re,im", parts[0], parts[1]);
    }

    // A vector holds only x, y, z and w, or the first few of them.
    template <class T>
    auto add_as(const std::string& name, const T& part, Prefer<4>) ->
        typename std::enable_if<4 * sizeof(part.w) == sizeof(T)>::type {
        add_members(name, "x,y,z,w", part.x, part.y, part.z, part.w);
    }
    template <class T>
    auto add_as(const std::string& name, const T& part, Prefer<3>) ->
        typename std::enable_if<3 * sizeof(part.z) == sizeof(T)>::type {
        add_members(name, "x,y,z", part.x, part.y, part.z);
    }
    template <class T>
    auto add_as(const std::string& name, const T& part, Prefer<2>) ->
        typename std::enable_if<2 * sizeof(part.y) == sizeof(T)>::type {
        add_members(name, "x,y", part.x, part.y);
    }
    template <class T>
    auto add_as(const std::string& name, const T& part, Prefer<1>) ->
        typename std::enable_if<sizeof(part.x) == sizeof(T)>::type {
        add_members(name, "x", part.x);
    }
    template <class T>
    void add_as(const std::string&, const T&, Prefer<0>) {
        static_assert(sizeof(T) == 0,
                      "declare this struct's members with MOTE_WATCH_LAYOUT(Struct, first, second, ...)");
    }

    const char* element_;
    std::map<std::size_t, Item> fields_;  // by offset
};

template <class T>
std::string layout_text() {
    // Only the addresses of the sample's members are used, so it need not be constructed.
    alignas(T) static char sample[sizeof(T)];
    const void* address = sample;
    Fields fields(address);
    fields.add("", *static_cast<const T*>(address));
    return fields.text(sizeof(T));
}

}  // namespace mote_watch_detail

/// Returns the layout of T in the form that `mote_watch` and `mote_watch_options` take.
template <class T>
const char* mote_watch_layout() {
    static const std::string* const text =
        new std::string(mote_watch_detail::layout_text<T>());  // it outlives exit
    return text->c_str();
}

/// Declares a struct's members, outside any namespace: `MOTE_WATCH_LAYOUT(Body, position, mass);`. The struct
/// must not be final, since a class derived from it is what gives those names their meaning.
#define MOTE_WATCH_LAYOUT(Struct, ...)                                                                       \
    template <>                                                                                              \
    struct mote_watch_members<Struct> : Struct {                                                             \
        void mote_add_members(mote_watch_detail::Fields& mote_fields, const std::string& mote_outer) const { \
            mote_fields.add_members(mote_outer, #__VA_ARGS__, __VA_ARGS__);                                  \
        }                                                                                                    \
    }
// NOLINTEND(modernize-*, readability-*)
