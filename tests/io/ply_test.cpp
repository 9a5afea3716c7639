#include "io/ply_specimens.hpp"
#include "support/machine.hpp"
#include "support/tables.hpp"

namespace mote::test {
namespace {

std::string changed(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

TEST(Ply, GivesTheSamePointsInEveryFormatAndLineEnd) {
    std::vector<std::string> files{ascii_ply(), "My scan\r\n" + ascii_ply(), ascii_ply()};
    for (char& letter : files.back()) letter = static_cast<char>(std::toupper(letter));
    for (const char* ending : {"\n", "\r\n", "\r"})
        files.insert(files.end(), {binary_ply(false, ending), binary_ply(true, ending)});
    for (const std::string& file : files)
        EXPECT_EQ(positions_of(table_of(file)), (std::vector<double>{-1, 2, 3, 4, 5, 6})) << file;
}

TEST(Ply, TakesWindowsNansAndFacesThatAreTooLong) {
    const Table table = table_of(
        "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nelement face 1\n"
        "property list uchar int vertex_indices\nend_header\n-1.#IND 1.#INF\n1 -1.#INF\n2 0 1 0.5 0.5\n");
    EXPECT_TRUE(std::isnan(column_of(table, "x").at(0)));
    EXPECT_EQ(text_of(table, "y"), "inf -inf");
    EXPECT_TRUE(remarks_on(table, "'face' has more values"));
}

TEST(Ply, EveryTruncationIsRefused) {
    for (const std::string& whole :
         {binary_ply(false, "\n"), ascii_ply().substr(0, ascii_ply().size() - 1)}) {
        for (std::size_t size = 0; size < whole.size(); ++size)
            EXPECT_REFUSED(table_of(whole.substr(0, size), "a.ply"), InputError, "a.ply") << size;
    }
}

TEST(Ply, ContradictionsAreNamedWithTheirPlace) {
    EXPECT_REFUSED(table_of(changed(ascii_ply(), "vertex 2", "vertex 9000000000000")), InputError,
                   "claims 9000000000000");
    EXPECT_REFUSED(table_of(changed(binary_ply(true, "\n"), "vertex 2", "vertex 18446744073709551615")),
                   InputError, "has room for");
    EXPECT_REFUSED(table_of(changed(ascii_ply(), "vertex 2", "vertex -2")), InputError,
                   "line 6: an element takes");
    EXPECT_REFUSED(table_of(changed(ascii_ply(), "int16", "half")), InputError, "line 9: 'half'");
    EXPECT_REFUSED(table_of(changed(ascii_ply(), "6.0", "256")), InputError,
                   "line 17, in the element 'vertex': '256'");
    EXPECT_REFUSED(table_of(changed(ascii_ply(), "6.0", "6 6")), InputError, "has 5 values");
    EXPECT_REFUSED(table_of(ascii_ply() + "8\n"), InputError, "line 19 is more than");
    EXPECT_REFUSED(table_of(binary_ply(false, "\n") + "more"), InputError, "4 bytes from byte");
}

}  // namespace
}  // namespace mote::test
