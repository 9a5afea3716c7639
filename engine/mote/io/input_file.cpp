#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include <mote/io/input_file.hpp>

namespace mote {

InputFile::InputFile(const std::filesystem::path& path, Progress progress)
    : InputFile(std::make_shared<FileBytes>(path), std::move(progress)) {}

InputFile::InputFile(std::shared_ptr<ByteSource> source, Progress progress)
    : source_(std::move(source)), progress_(std::move(progress)) {}

std::size_t InputFile::remaining_limit() const {
    return source_->size_limit() - std::min(source_->size_limit(), offset());
}

std::size_t InputFile::fetch(char* destination, std::size_t bytes) {
    constexpr std::size_t largest_piece = 16 << 20;
    const std::size_t got = source_->read_some(fetched_, destination, std::min(largest_piece, bytes));
    fetched_ += got;
    if (progress_ && got > 0) progress_(source_->share_up_to(fetched_));
    return got;
}

bool InputFile::refill() {
    if (fetched_ >= source_->size_limit()) return false;
    buffer_.erase(0, at_);
    at_ = next_lf_ = 0;
    const std::size_t start = offset();
    const std::size_t kept = buffer_.size();
    buffer_.resize(kept + refill_size_);
    try {
        fetch(buffer_.data() + kept, refill_size_);
    } catch (...) {
        buffer_.resize(fetched_ - start);
        throw;
    }
    buffer_.resize(fetched_ - start);
    refill_size_ = std::min(2 * refill_size_, longest_line / 4);
    return buffer_.size() > kept;
}

std::string_view InputFile::peek(std::size_t bytes) {
    while (buffer_.size() - at_ < bytes && refill()) {
    }
    return std::string_view(buffer_).substr(at_, bytes);
}

void InputFile::fail_for_lack_of(std::size_t bytes, std::size_t from, std::string_view what) const {
    const std::size_t limit = source_->size_limit();
    throw CutShort(fmt::format("{} needs {} bytes from byte {}, and the file has {}{}", what, bytes, from,
                               source_->is_compressed() ? "at most " : "", limit - std::min(limit, from)));
}

void InputFile::require(std::size_t bytes, std::string_view what) const {
    if (bytes > remaining_limit()) fail_for_lack_of(bytes, offset(), what);
}

void InputFile::read(void* destination, std::size_t bytes, std::string_view what) {
    require(bytes, what);
    if (bytes == 0) return;
    const std::size_t start = offset();
    if (bytes < refill_size_) peek(bytes);
    std::size_t done = std::min(bytes, buffer_.size() - at_);
    std::memcpy(destination, buffer_.data() + at_, done);
    at_ += done;
    if (done == bytes) return;
    buffer_.clear();
    at_ = next_lf_ = 0;
    while (done < bytes) {
        const std::size_t got = fetch(static_cast<char*>(destination) + done, bytes - done);
        if (got == 0) fail_for_lack_of(bytes, start, what);
        done += got;
    }
}

void InputFile::skip(std::size_t bytes, std::string_view what) {
    require(bytes, what);
    const std::size_t start = offset();
    if (bytes > 0 && source_->is_compressed()) {  // only unpacking the last byte shows that it is there
        go_to(start + bytes - 1);
        if (is_at_end()) fail_for_lack_of(bytes, start, what);
    }
    go_to(start + bytes);
}

void InputFile::go_to(Place place) {
    const std::size_t buffer_start = fetched_ - buffer_.size();
    if (place.offset < offset() || place.offset > fetched_) next_lf_ = 0;
    if (place.offset >= buffer_start && place.offset <= fetched_) {
        at_ = place.offset - buffer_start;
    } else {
        buffer_.clear();
        at_ = 0;
        fetched_ = place.offset;
    }
    line_number_ = place.line;
}

std::optional<std::string_view> InputFile::line() {
    for (bool has_more = true;; has_more = refill()) {
        const std::string_view all = buffer_;
        if (next_lf_ <= at_) next_lf_ = std::min(all.find('\n', at_), all.size());
        const std::size_t end = std::min(all.substr(0, next_lf_).find('\r', at_), next_lf_);
        if (end - at_ > longest_line)
            throw Malformed(fmt::format("line {} is longer than 1 MiB", line_number_ + 1));
        const bool may_be_incomplete = end == all.size() || (end + 1 == all.size() && all[end] == '\r');
        if (may_be_incomplete && has_more) continue;
        if (at_ == all.size()) return std::nullopt;
        const std::string_view text = all.substr(at_, end - at_);
        line_was_ended_ = end < all.size();
        at_ = std::min(end + (all.substr(end).starts_with("\r\n") ? 2 : 1), all.size());
        return ++line_number_ == 1 && text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
    }
}

std::string_view InputFile::word() {
    const auto is_space = [](char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); };
    for (bool has_more = true;; has_more = refill()) {
        const std::string_view all = buffer_;
        for (; at_ < all.size() && is_space(all[at_]); ++at_) line_number_ += all[at_] == '\n' ? 1 : 0;
        std::size_t end = at_;
        while (end < all.size() && !is_space(all[end])) ++end;
        if (end - at_ > longest_line)
            throw Malformed(fmt::format("line {} has a word longer than 1 MiB", line_number_ + 1));
        if (end == all.size() && has_more) continue;
        const std::string_view found = all.substr(at_, end - at_);
        at_ = end;
        return found;
    }
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 60;
    std::string shown(text.substr(0, longest));
    std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; }, ' ');
    return text.size() > longest ? shown + "..." : shown;
}

std::size_t checked_product(std::size_t a, std::size_t b) {
    std::size_t product = 0;
    if (__builtin_mul_overflow(a, b, &product) || product >> 62 != 0)
        throw Malformed(fmt::format("a size of {} times {} overflows", a, b));
    return product;
}

}  // namespace mote
