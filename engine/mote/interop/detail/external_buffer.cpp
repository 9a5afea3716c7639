#include <GL/glew.h>

#include <mote/core/detail/sizes.hpp>
#include <mote/core/detail/text.hpp>
#include <mote/core/detail/trace.hpp>
#include <mote/cuda/check.hpp>
#include <mote/cuda/detail/exportable_memory.hpp>
#include <mote/interop/detail/external_buffer.hpp>

namespace mote::detail {
namespace {

/// CUDA's memory, and the object by which OpenGL knows it.
struct ImportedMemory {
    ImportedMemory(int device, std::size_t bytes, Caller caller)
        : memory(device, bytes), context("import memory into OpenGL", caller) {
        glCreateMemoryObjectsEXT(1, &name);
        context.on_release([object = name] { glDeleteMemoryObjectsEXT(1, &object); });
        const Traced traced("glImportMemoryFdEXT(", memory.size_bytes(), " bytes)");
        // OpenGL takes the descriptor over.
        glImportMemoryFdEXT(name, memory.size_bytes(), GL_HANDLE_TYPE_OPAQUE_FD_EXT,
                            memory.make_descriptor());
    }
    ImportedMemory(const ImportedMemory&) = delete;
    ImportedMemory& operator=(const ImportedMemory&) = delete;
    ~ImportedMemory() { ignore(cudaDeviceSynchronize()); }  // as cudaFree would

    ExportableMemory memory;
    ContextLink context;
    GLuint name = 0;
};

}  // namespace

ExternalBuffer make_external_buffer(std::size_t bytes, Caller caller) {
    const std::string action = text("import ", format_bytes(bytes), " of CUDA's memory into OpenGL");
    if (GLEW_EXT_memory_object_fd == GL_FALSE)
        throw InteropError(action, "it lacks GL_EXT_memory_object_fd", caller);
    int device = 0;
    checked("find the current CUDA device", caller, [&] { return cudaGetDevice(&device); });
    const auto imported = std::make_shared<ImportedMemory>(device, bytes, caller);

    GlBuffer buffer("mote buffer", 0, GlBuffer::Use::gpu, caller);  // it has no storage yet
    glNamedBufferStorageMemEXT(buffer.name(), static_cast<GLsizeiptr>(bytes), imported->name, 0);
    if (GlBuffer::wrap(buffer.name(), caller).size_bytes() != bytes)
        throw InteropError(action, text("the driver refused (OpenGL error 0x", std::hex, glGetError(), ')'),
                           caller);
    return {{imported, imported->memory.data()}, std::move(buffer)};
}

}  // namespace mote::detail
