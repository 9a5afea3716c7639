#include <fmt/core.h>

#include <algorithm>

#include <mote/core/detail/host_memory.hpp>
#include <mote/inspect/elements.hpp>
#include <mote/inspect/layout_text.hpp>
#include <mote/io/call_log.hpp>
#include <mote/io/input_file.hpp>

namespace mote {
namespace {

/// Appends a number in groups of seven bits, the lowest first. The top bit of a byte says that more follow.
void append_varint(std::string& log, std::uint64_t number) {
    for (; number >= 0x80; number >>= 7) log += static_cast<char>(number | 0x80);
    log += static_cast<char>(number);
}

void append_text(std::string& log, std::string_view text) {
    append_varint(log, text.size());
    log += text;
}

/// Returns the type in which a field's minimum and maximum are stored.
Scalar type_in_log(Scalar type) {
    return type == Scalar::f16 || type == Scalar::bf16 ? Scalar::f32 : type;
}

void append_value(std::string& log, Scalar type, detail::Word word) {
    if (type == Scalar::f32)
        word = detail::bit_cast<std::uint32_t>(static_cast<float>(detail::real_of(type, word)));
    log.append(reinterpret_cast<const char*>(&word), detail::size_of(type));
}

/// Reads the parts of records. It throws CutShort at the end of the log.
struct LogCursor {
    std::string_view log;
    std::size_t offset = 0;

    std::string_view bytes(std::size_t count) {
        if (count > log.size() - offset) throw CutShort("it ends within a record");
        offset += count;
        return log.substr(offset - count, count);
    }
    std::uint64_t varint() {
        std::uint64_t number = 0;
        for (unsigned shift = 0; shift < 64; shift += 7) {
            const auto byte = static_cast<unsigned char>(bytes(1).front());
            number |= std::uint64_t{byte & 0x7fU} << shift;
            if (byte < 0x80) return number;
        }
        throw Malformed(fmt::format("byte {}: a number has more than 64 bits", offset));
    }
    detail::Word value(Scalar type) {
        return detail::load_word(type,
                                 reinterpret_cast<const std::byte*>(bytes(detail::size_of(type)).data()));
    }
    FieldSummary summary(Scalar type) {
        FieldSummary read{.not_finite = varint()};
        read.least = value(type_in_log(type));
        read.greatest = value(type_in_log(type));
        read.mean = detail::real_of(Scalar::f64, value(Scalar::f64));
        return read;
    }
    std::vector<Field> fields() {
        const std::uint64_t count = varint();
        if (count == 0 || count > max_fields)
            throw Malformed(fmt::format("byte {}: a name is declared with {} fields", offset, count));
        std::vector<Field> all(count);
        for (Field& field : all) {
            const std::uint64_t type = varint();
            if (type > static_cast<std::uint64_t>(Scalar::bf16))
                throw Malformed(fmt::format("byte {}: there is no type {}", offset, type));
            field = {std::string(bytes(varint())), static_cast<Scalar>(type)};
        }
        return all;
    }
};

std::string text_of_word(Scalar type, detail::Word word) {
    std::string stored;
    append_value(stored, type_in_log(type), word);
    return detail::format_field({"", type_in_log(type)}, stored.data());
}

}  // namespace

bool CallLog::is_in(const std::filesystem::path& folder) {
    std::error_code unknown;
    return std::filesystem::exists(folder / file_name, unknown);
}

CallLog::CallLog(const std::filesystem::path& folder) try {
    InputFile file(folder / file_name, {});
    detail::require_host_room(3 * file.size(), {});  // the entries may take twice as much as the file
    bytes_.resize(file.size());
    file.read(bytes_.data(), bytes_.size(), "it");
    if (!signature.starts_with(std::string_view(bytes_).substr(0, signature.size())))
        throw Malformed("it is not a log of calls in a version that this mote reads");
    parse();
    for (auto& [name, entries] : calls_) std::ranges::stable_sort(entries, {}, &Entry::step);
} catch (const Malformed& fault) {
    throw InputError(fmt::format("read '{}'", (folder / file_name).string()), fault.what());
}

void CallLog::parse() try {
    LogCursor cursor{bytes_};
    cursor.bytes(signature.size());
    while (cursor.offset < bytes_.size()) {
        const std::uint64_t number = cursor.varint();
        if (number == 0) {
            std::string name(cursor.bytes(cursor.varint()));
            std::vector<Field> fields = cursor.fields();
            declarations_.push_back({std::move(name), std::move(fields)});
            continue;
        }
        if (number > declarations_.size())
            throw Malformed(fmt::format("byte {}: a call refers to no declared name", cursor.offset));
        const Entry entry{{cursor.varint(), cursor.varint(), cursor.varint(), cursor.value(Scalar::u64)},
                          number - 1,
                          cursor.offset};
        for (const Field& field : fields_of(entry)) cursor.summary(field.type);
        calls_[declarations_[entry.declaration].name].push_back(entry);
    }
} catch (const CutShort&) {  // NOLINT(bugprone-empty-catch): the program is writing that record, or died
}

CallSummary CallLog::summary_of(const Entry& entry) const {
    LogCursor cursor{bytes_, entry.offset};
    CallSummary all{entry.count, fields_of(entry), {}};
    for (const Field& field : all.fields) all.summaries.push_back(cursor.summary(field.type));
    return all;
}

void CallLog::append_declaration(std::string& log, std::string_view name, const std::vector<Field>& fields) {
    append_varint(log, 0);
    append_text(log, name);
    append_varint(log, fields.size());
    for (const Field& field : fields) {
        append_varint(log, static_cast<std::uint64_t>(field.type));
        append_text(log, field.name);
    }
}

void CallLog::append_call(std::string& log, std::size_t declaration, const LoggedCall& call,
                          const std::vector<Field>& fields, std::span<const FieldSummary> summaries) {
    for (const std::uint64_t number : {declaration, call.order, call.step, call.count})
        append_varint(log, number);
    append_value(log, Scalar::u64, call.checksum);
    for (std::size_t i = 0; i < fields.size(); ++i) {
        append_varint(log, summaries[i].not_finite);
        append_value(log, type_in_log(fields[i].type), summaries[i].least);
        append_value(log, type_in_log(fields[i].type), summaries[i].greatest);
        append_value(log, Scalar::f64, detail::word_of(summaries[i].mean));
    }
}

std::optional<std::string> summary_difference(const CallSummary& a, const CallSummary& b, double absolute,
                                              double relative) {
    if (a.count != b.count) return fmt::format("the counts are {} and {}", a.count, b.count);
    if (a.fields.size() != b.fields.size())
        return fmt::format("they have {} and {} fields", a.fields.size(), b.fields.size());
    for (std::size_t i = 0; i < a.fields.size(); ++i) {
        const std::string name = excerpt(label_of(b.fields[i]));
        const FieldSummary& ours = a.summaries[i];
        const FieldSummary& theirs = b.summaries[i];
        if (ours.not_finite != theirs.not_finite)
            return fmt::format("{} is not finite in {} and in {} elements", name, ours.not_finite,
                               theirs.not_finite);
        const Scalar our_type = a.fields[i].type;
        const Scalar their_type = b.fields[i].type;
        double largest = 0;
        for (const auto& [figure, x, y] :
             {std::tuple{"minimum", ours.least, theirs.least}, {"maximum", ours.greatest, theirs.greatest}}) {
            const double size = std::abs(detail::real_of(their_type, y));
            largest = std::max(largest, size);
            if (std::abs(detail::exact_difference(our_type, x, their_type, y)) > absolute + (relative * size))
                return fmt::format("the {} of {} is {} and {}", figure, name, text_of_word(our_type, x),
                                   text_of_word(their_type, y));
        }
        // A mean near zero has the errors of the values that cancel in it, so those set its scale. A GPU adds
        // them in no fixed order, which moves the last few digits.
        constexpr double rounding = 1e-13;
        if (std::abs(ours.mean - theirs.mean) > absolute + ((relative + rounding) * largest))
            return fmt::format("the mean of {} is {} and {}", name, ours.mean, theirs.mean);
    }
    return std::nullopt;
}

}  // namespace mote
