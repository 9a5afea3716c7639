#pragma once

#include <optional>
#include <vector>

#include <mote/interop/detail/external_buffer.hpp>
#include <mote/interop/detail/registration.hpp>
#include <mote/memory/detail/storage.hpp>
#include <mote/memory/memory.hpp>

namespace mote::detail {

/// Storage in an OpenGL buffer, which is mapped either for CUDA (`vbo`) or for the CPU (`host_vbo`), or
/// whose memory is CUDA's own (`external`).
class VboStorage final : public Storage {
public:
    VboStorage(GlBuffer buffer, MemoryKind kind, Caller caller);
    explicit VboStorage(ExternalBuffer external);

    [[nodiscard]] unsigned name() const { return buffer_.name(); }
    [[nodiscard]] std::byte* address() const noexcept override;
    [[nodiscard]] bool mapped() const noexcept override { return mapped_ && !abandoned_; }
    void require_usable(Caller caller) override;
    void wait_for_mapping(Caller caller) const override;

    /// Whether it is a VBO for CUDA whose registration `unregister` has ended.
    [[nodiscard]] bool lacks_registration() const { return is_for_cuda_ && !registration_; }
    /// Ends the registration of an unmapped VBO, for the frame stepper to show. The next map registers it
    /// again.
    void unregister() { registration_.reset(); }
    void ensure_registered(Caller caller);

    void map(StreamRef stream, Caller caller) override { map_all({this}, stream, caller); }
    void unmap(Caller caller) override { unmap_all({this}, caller); }
    void abandon_mapping() noexcept override { abandon_all({this}); }

    /// Maps all VBOs of the group, or none if one fails. `texture`, if given, is mapped in the same CUDA
    /// call.
    static void map_all(const std::vector<VboStorage*>& group, StreamRef stream, Caller caller,
                        Registration* texture = nullptr);
    static void unmap_all(const std::vector<VboStorage*>& group, Caller caller,
                          Registration* texture = nullptr);
    /// Unmaps the group without throwing, for destructors. If the OpenGL context is not current, each VBO is
    /// marked as abandoned, and its next use unmaps it.
    static void abandon_all(const std::vector<VboStorage*>& group, Registration* texture = nullptr) noexcept;

private:
    static std::vector<Registration*> registrations(const std::vector<VboStorage*>& group,
                                                    Registration* texture);

    /// Waits for the stream that a group's external memory is used in, so that OpenGL may draw from it.
    static void finish_external(const std::vector<VboStorage*>& group, Caller caller);

    std::shared_ptr<std::byte> external_;
    StreamRef external_stream_;
    // These two are declared in this order so that the VBO is unregistered before it is deleted.
    GlBuffer buffer_;
    std::optional<Registration> registration_;
    std::byte* host_address_ = nullptr;
    bool is_for_cuda_ = false;
    bool mapped_ = false;
    bool abandoned_ = false;
};

}  // namespace mote::detail
