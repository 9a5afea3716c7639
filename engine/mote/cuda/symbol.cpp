#include <mote/cuda/detail/queue.hpp>
#include <mote/cuda/symbol.hpp>

namespace mote {

void detail::copy_to_symbol(const void* symbol, const void* source, std::size_t bytes, StreamRef stream,
                            Caller caller) {
    checked<CopyError>([&] { return "copy " + format_bytes(bytes) + " to a device symbol"; }, caller,
                       [&] {
                           return finish(cudaMemcpyToSymbolAsync(symbol, source, bytes, 0, cudaMemcpyDefault,
                                                                 stream.handle()),
                                         stream);
                       });
}

}  // namespace mote
