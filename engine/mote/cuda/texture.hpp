#pragma once

#include <cstdint>
#include <memory>

#include <mote/cuda/array_3d.hpp>

namespace mote {

/// What a sample beyond the array gives.
enum class Edge : std::uint8_t {
    clamp,
    zero,
    wrap,    ///< needs normalized coordinates
    mirror,  ///< needs normalized coordinates
};

struct Sampling {
    bool linear = false;  ///< blends neighbours, with weights of eight bits; for float elements only
    Edge edge = Edge::clamp;
    bool normalized = false;  ///< coordinates run from 0 to 1, and not in elements
};

namespace detail {

class UntypedTexture {
public:
    UntypedTexture(const UntypedTexture&) = delete;
    UntypedTexture& operator=(const UntypedTexture&) = delete;

    /// The cudaTextureObject_t to give a kernel, or 0 for an empty texture.
    [[nodiscard]] unsigned long long handle() const { return object_ ? *object_ : 0; }

protected:
    UntypedTexture() = default;
    UntypedTexture(const UntypedArray& array, Scalar type, Sampling sampling, Caller caller);
    UntypedTexture(UntypedTexture&&) noexcept = default;
    UntypedTexture& operator=(UntypedTexture&&) noexcept = default;
    ~UntypedTexture() = default;

private:
    std::shared_ptr<const unsigned long long> object_;  // its deleter holds on to the array
};

}  // namespace detail

/// A texture object, for `tex3D<T>(texture.handle(), x, y, z)`. It keeps its array's memory alive.
template <class T>
class Texture : public detail::UntypedTexture {
public:
    Texture() = default;
    explicit Texture(const Array3D<T>& array, Sampling sampling = {}, Caller caller = Caller::here())
        : UntypedTexture(array, layout_of<T>().fields.front().type, sampling, caller) {}
};

}  // namespace mote
