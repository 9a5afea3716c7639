#pragma once

// Reads a gzip file from any offset of its unpacked bytes, through zlib.

#include <memory>

#include <mote/io/byte_source.hpp>

namespace mote {

/// Copies of zlib's state at intervals of one file. A later read starts from the nearest, and not from the
/// start of the file. Several threads may share them.
class GzipCheckpoints;
std::shared_ptr<GzipCheckpoints> make_gzip_checkpoints();

/// Returns the unpacked bytes of `packed`, which may have several gzip members. Reading at the end of a
/// stream that stops halfway throws CutShort.
std::shared_ptr<ByteSource> unpack_gzip(std::shared_ptr<ByteSource> packed,
                                        std::shared_ptr<GzipCheckpoints> checkpoints);

/// Deflate, which gzip, zip and zlib all use, cannot shrink data by more than this.
inline constexpr std::size_t max_deflate_ratio = 1032;

}  // namespace mote
