#pragma once

#include <string_view>

namespace mote::check {

/// A rule of CUDA-OpenGL interop that a program can break.
struct Rule {
    std::string_view name;
    std::string_view statement;
    std::string_view remedy;
};

inline constexpr Rule used_while_mapped{
    "used-while-mapped", "OpenGL may not draw from, read or write a buffer or texture that is mapped.",
    "Call cudaGraphicsUnmapResources before this call."};
inline constexpr Rule stale_pointer{
    "stale-pointer", "A mapped pointer or array ends at the unmap, and the next map may give another.",
    "Ask for it again after every map, and use it only until the unmap."};
inline constexpr Rule mapped_twice{"mapped-twice", "A resource cannot be mapped while it is mapped.",
                                   "Pair each map with one unmap, and list each resource once."};
inline constexpr Rule not_mapped{"not-mapped", "Only a mapped resource has a pointer, or can be unmapped.",
                                 "Call cudaGraphicsMapResources first."};
inline constexpr Rule not_registered{
    "not-registered", "A resource exists only from its registration until it is unregistered.",
    "Register the buffer once it has storage, and use the handle that this gives."};
inline constexpr Rule unordered_stream{
    "unordered-stream", "The map and the unmap order only the work in the stream that they are given.",
    "Give the map, the kernel and the unmap the same stream, or join the streams with an event."};
inline constexpr Rule registered_every_frame{
    "registered-every-frame", "Registering is slow, and is needed only once for a buffer's storage.",
    "Register before the frame loop, and only map and unmap inside it."};
inline constexpr Rule resized_while_registered{
    "resized-while-registered", "A registration holds for one storage, and this call replaces the storage.",
    "Unregister first, and register again after this call."};
inline constexpr Rule deleted_while_registered{"deleted-while-registered",
                                               "A buffer or texture must outlive its registration.",
                                               "Call cudaGraphicsUnregisterResource before this call."};
inline constexpr Rule no_context{
    "no-context", "Interop calls need the OpenGL context to be current on their thread.",
    "Make the context current first, or move this call to the thread that draws."};
inline constexpr Rule tear_down_order{
    "tear-down-order", "A resource must be unmapped, and its context alive, when it is unregistered.",
    "End in this order: unmap, unregister, delete the buffer, destroy the context."};
inline constexpr Rule leak{"leak", "A registration holds the buffer's memory until it is unregistered.",
                           "Call cudaGraphicsUnregisterResource before the context is destroyed."};

}  // namespace mote::check
