#pragma once

#include <mote/io/formats/hdf5_file.hpp>

namespace mote {

/// The type as which libhdf5 is asked for a dataset's items, and the Layout that they then have.
struct Hdf5MemoryType {
    Hdf5Id id;
    Layout layout;
    FieldCategories categories;  ///< the names of an enumeration's values
    bool lacks_members = false;  ///< true if members of a compound were left out
};

/// Chooses the memory type for numbers, enumerations, and arrays and compounds of those. Returns `nullopt`
/// for a type that has no numbers.
std::optional<Hdf5MemoryType> memory_type_for(hid_t stored, int depth = 0);

}  // namespace mote
