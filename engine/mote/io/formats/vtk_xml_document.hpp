#pragma once

#include <pugixml.hpp>

#include <mote/io/formats/vtk_binary_data.hpp>

namespace mote {

/// The XML of a VTK file, parsed by pugixml, and a way to read the arrays that it declares. Arrays may be
/// appended after the XML as raw bytes, which are no XML, so those stay in the file.
class VtkXmlDocument {
public:
    /// With `may_be_unfinished`, a file that lacks its closing tags is taken as far as it goes.
    explicit VtkXmlDocument(InputFile& file, bool may_be_unfinished = false);

    /// Returns the element VTKFile.
    [[nodiscard]] pugi::xml_node root() const { return document_.child("VTKFile"); }
    /// Returns the element that the file's type names, such as UnstructuredGrid.
    [[nodiscard]] pugi::xml_node dataset() const;
    [[nodiscard]] bool is_finished() const { return is_finished_; }

    /// Reads the array of a DataArray element, and gives it `name`. Returns `nullopt` for a type that mote
    /// lacks.
    [[nodiscard]] std::optional<ColumnArray> read_array(pugi::xml_node element, std::string name,
                                                        std::size_t rows) const;

    /// Returns an attribute as a whole number, or `usual` if the element lacks it.
    static std::size_t number_in(pugi::xml_node element, const char* attribute,
                                 std::optional<std::size_t> usual = {});
    /// Throws Malformed with the element's place in the file.
    [[noreturn]] static void fail(pugi::xml_node element, std::string_view cause);

private:
    std::size_t read_xml_part();
    void read_encoding();
    void read_values(pugi::xml_node element, std::optional<std::size_t> rows, ColumnArray& array) const;

    InputFile& file_;
    GrowingBytes text_;  ///< pugixml parses it in place
    pugi::xml_document document_;
    std::optional<std::size_t> appended_offset_;
    VtkEncoding encoding_;
    bool is_finished_ = true;
};

}  // namespace mote
