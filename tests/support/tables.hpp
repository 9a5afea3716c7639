#pragma once

#include <algorithm>

#include <mote/io/read_table.hpp>

#include "support/files.hpp"

namespace mote::test {

inline Table table_of(std::string_view contents, const char* name = "table.dat",
                      const ReadOptions& options = {}) {
    return read_table(Scratch().write(name, contents), options);
}

/// Returns the values of one field.
inline std::vector<double> column_of(const Table& table, std::string_view name) {
    std::vector<double> values;
    const auto field = std::ranges::find(table.layout.fields, name, &Field::name);
    for (std::size_t row = 0; field != table.layout.fields.end() && row < table.count; ++row)
        values.push_back(detail::load_real(*field, table.row(row)));
    return values;
}

/// Returns the values of one field as text, with spaces between them.
inline std::string text_of(const Table& table, std::string_view name) {
    std::string text;
    const auto field = std::ranges::find(table.layout.fields, name, &Field::name);
    for (std::size_t row = 0; field != table.layout.fields.end() && row < table.count; ++row)
        text.append(row == 0 ? "" : " ").append(table.elements().text_of(*field, table.row(row)));
    return text;
}

/// Returns `text` with every `from` replaced by `to`.
inline std::string with_all(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

/// Returns all the values of a table, row by row.
inline std::vector<double> values_of(const Table& table) {
    std::vector<double> values;
    for (std::size_t row = 0; row < table.count; ++row) {
        for (const Field& field : table.layout.fields)
            values.push_back(detail::load_real(field, table.row(row)));
    }
    return values;
}

inline std::vector<double> positions_of(const Table& table) {
    std::vector<double> values;
    for (std::size_t row = 0; row < table.count; ++row) {
        for (const double part : table.vector_at(table.position, row)) values.push_back(part);
    }
    return values;
}

inline std::string names_of(const Table& table) {
    std::string names;
    for (const Field& field : table.layout.fields) names.append(names.empty() ? "" : " ").append(field.name);
    return names;
}

inline bool remarks_on(const Table& table, std::string_view words) {
    return std::ranges::any_of(
        table.remarks, [&](const std::string& remark) { return remark.find(words) != std::string::npos; });
}

}  // namespace mote::test
