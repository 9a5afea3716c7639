#pragma once

// A small wrapper around libhdf5, for reading. The library may be built without thread safety, so only one
// Hdf5File is open at a time.

#include <hdf5.h>

#include <mutex>

#include <mote/io/columns.hpp>
#include <mote/io/formats/arrays.hpp>

namespace mote {

/// Owns an identifier of libhdf5, of any kind.
class Hdf5Id {
public:
    /// Takes the result of a call, and throws Malformed with the library's reason if that call failed.
    Hdf5Id(hid_t id, std::string_view what);
    Hdf5Id(const Hdf5Id& other) : id_(other.id_) { H5Iinc_ref(id_); }
    Hdf5Id& operator=(const Hdf5Id&) = delete;
    ~Hdf5Id() { H5Idec_ref(id_); }

    operator hid_t() const { return id_; }  // NOLINT(google-explicit-constructor): it is passed to every call

private:
    hid_t id_;
};

/// A group or a dataset.
class Hdf5Object {
public:
    Hdf5Object(hid_t parent, const std::string& name, std::string path);

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] bool is_dataset() const { return H5Iget_type(id_) == H5I_DATASET; }

    /// Returns the object at a path below this group, if there is one.
    [[nodiscard]] std::optional<Hdf5Object> find(const std::string& name) const;
    /// Does the same, but throws Malformed if there is none.
    [[nodiscard]] Hdf5Object at(const std::string& name) const;
    /// Returns the names of a group's members in alphabetical order. A dataset has none.
    [[nodiscard]] std::vector<std::string> members() const;
    /// Returns the paths, relative to this group, of all datasets at any depth below it.
    [[nodiscard]] std::vector<std::string> datasets_below() const;

    /// These return an attribute's values. They are empty if it is missing, or of the other kind.
    [[nodiscard]] std::vector<double> numbers(const char* attribute) const;
    [[nodiscard]] std::string text(const char* attribute) const;
    [[nodiscard]] double number(const char* attribute, double usual) const;

    [[nodiscard]] std::vector<std::size_t> shape() const;
    /// Returns the layout of a dataset's items. It has no fields if they are neither numbers nor strings.
    [[nodiscard]] Layout item() const;
    /// Returns the value that stands for "nothing" in a dataset, if its writer chose one.
    [[nodiscard]] std::optional<double> fill_value() const;
    /// Reads a dataset, or a slice of it, into a table with a row for each item. Strings become categories.
    [[nodiscard]] Table read(std::optional<ArraySlice> slice = {}) const;
    [[nodiscard]] std::vector<double> read_numbers(std::optional<ArraySlice> slice = {}) const;
    /// Reads a dataset of plain items as an array with a row for each index along its first axis, not
    /// counting that of `slice`. Returns `nullopt` for any other dataset.
    [[nodiscard]] std::optional<ColumnArray> read_column(std::string name,
                                                         std::optional<ArraySlice> slice = {}) const;

private:
    Hdf5Id id_;
    std::string path_;
};

/// Opens a file, and keeps other threads out of the library for as long as it lives.
class Hdf5File {
public:
    explicit Hdf5File(const std::filesystem::path& path);
    [[nodiscard]] Hdf5Object root() const { return {id_, "/", ""}; }

private:
    std::unique_lock<std::recursive_mutex> lock_;
    Hdf5Id id_;
};

}  // namespace mote
