#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include <mote/io/gzip.hpp>

namespace mote {

/// zlib's state, with the offsets that it has reached in the packed and the unpacked bytes.
struct Inflater {
    Inflater() {
        constexpr int expects_gzip_header = 16;
        if (inflateInit2(&stream, MAX_WBITS + expects_gzip_header) != Z_OK) throw std::bad_alloc();
    }
    Inflater(const Inflater& other)
        : packed(other.packed), unpacked(other.unpacked), is_between_members(other.is_between_members) {
        if (inflateCopy(&stream, &other.stream) != Z_OK) throw std::bad_alloc();
        stream.avail_in = 0;
    }
    Inflater& operator=(const Inflater&) = delete;
    ~Inflater() { inflateEnd(&stream); }

    mutable z_stream stream{};  // inflateCopy does not take its source as const
    std::size_t packed = 0;
    std::size_t unpacked = 0;
    bool is_between_members = false;
};

class GzipCheckpoints {
public:
    /// Keeps a copy of `state` if none is near. When there are many, every other one goes.
    void offer(const Inflater& state) {
        constexpr std::size_t most_kept = 256;  // about 10 MiB
        const std::scoped_lock lock(mutex_);
        if (state.unpacked < (states_.empty() ? 0 : states_.rbegin()->first) + interval_) return;
        states_.emplace(state.unpacked, state);
        if (states_.size() <= most_kept) return;
        bool goes = false;
        std::erase_if(states_, [&](const auto& /*entry*/) { return goes = !goes; });
        interval_ *= 2;
    }

    /// Puts the best state from which to reach `offset` into `state`, unless it is there already.
    void prepare(std::optional<Inflater>& state, std::size_t offset) {
        const std::scoped_lock lock(mutex_);
        if (state && state->unpacked > offset) state.reset();
        if (const auto after = states_.upper_bound(offset); after != states_.begin()) {
            if (const Inflater& nearest = std::prev(after)->second;
                !state || state->unpacked < nearest.unpacked)
                state.emplace(nearest);
        }
    }

private:
    std::mutex mutex_;
    std::map<std::size_t, Inflater> states_;
    std::size_t interval_ = 1 << 18;
};

namespace {

class GzipBytes final : public ByteSource {
public:
    GzipBytes(std::shared_ptr<ByteSource> packed, std::shared_ptr<GzipCheckpoints> checkpoints)
        : packed_(std::move(packed)), checkpoints_(std::move(checkpoints)) {}

    std::size_t read_some(std::size_t offset, void* destination, std::size_t count) override {
        checkpoints_->prepare(state_, offset);
        Inflater& state = state_ ? *state_ : state_.emplace();
        while (state.unpacked < offset) {
            discarded_.resize(piece);
            if (unpack(state, discarded_.data(), std::min(piece, offset - state.unpacked)) == 0) return 0;
        }
        return unpack(state, static_cast<Bytef*>(destination), std::min(piece, count));
    }

    std::size_t size() override {
        if (Bytef none = 0; !size_) read_some(size_limit(), &none, 1);
        return size_.value_or(0);
    }
    std::size_t size_limit() override { return size_.value_or(packed_->size() * max_deflate_ratio); }
    double share_up_to(std::size_t /*offset*/) override {
        return packed_->share_up_to(state_ ? state_->packed : 0);
    }
    [[nodiscard]] bool is_compressed() const override { return true; }

private:
    static constexpr std::size_t piece = 1 << 18;

    /// Gives zlib more input if it has none. Returns false at the end of the data, after which some programs
    /// write zeros.
    bool feed(Inflater& state) {
        z_stream& stream = state.stream;
        if (stream.avail_in == 0) {
            stream.next_in = input_.data();
            stream.avail_in =
                static_cast<uInt>(packed_->read_some(state.packed, input_.data(), input_.size()));
        }
        return stream.avail_in > 0 && (!state.is_between_members || *stream.next_in != 0);
    }

    std::size_t unpack(Inflater& state, Bytef* destination, std::size_t count) {
        z_stream& stream = state.stream;
        stream.next_out = destination;
        stream.avail_out = static_cast<uInt>(count);
        while (stream.avail_out > 0) {
            const bool has_input = feed(state);
            if (state.is_between_members && !has_input) break;
            if (state.is_between_members) inflateReset(&stream);
            const uInt input_before = stream.avail_in;
            const int status = inflate(&stream, Z_NO_FLUSH);
            state.packed += input_before - stream.avail_in;
            state.is_between_members = status == Z_STREAM_END;
            if (status == Z_BUF_ERROR) break;  // it needs more input, and there is none
            if (status != Z_OK && status != Z_STREAM_END)
                throw Malformed(fmt::format("its gzip data is damaged before byte {}: {}", state.packed,
                                            stream.msg != nullptr ? stream.msg : zError(status)));
        }
        const std::size_t made = count - stream.avail_out;
        state.unpacked += made;
        if (made == 0 && count > 0 && !state.is_between_members)
            throw CutShort(fmt::format("its gzip data is cut short at byte {}", state.packed));
        if (made < count && state.is_between_members) size_ = state.unpacked;
        checkpoints_->offer(state);
        return made;
    }

    std::shared_ptr<ByteSource> packed_;
    std::shared_ptr<GzipCheckpoints> checkpoints_;
    std::optional<Inflater> state_;
    std::optional<std::size_t> size_;
    std::vector<Bytef> input_ = std::vector<Bytef>(1 << 16);
    std::vector<Bytef> discarded_;
};

}  // namespace

std::shared_ptr<GzipCheckpoints> make_gzip_checkpoints() {
    return std::make_shared<GzipCheckpoints>();
}

std::shared_ptr<ByteSource> unpack_gzip(std::shared_ptr<ByteSource> packed,
                                        std::shared_ptr<GzipCheckpoints> checkpoints) {
    return std::make_shared<GzipBytes>(std::move(packed), std::move(checkpoints));
}

}  // namespace mote
