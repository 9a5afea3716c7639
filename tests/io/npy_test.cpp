#include <algorithm>

#include <mote/io/read_table.hpp>

#include "support/machine.hpp"
#include "support/tables.hpp"

namespace mote::test {
namespace {

class Npy : public ::testing::Test {
protected:
    Table read(const std::string& bytes) { return read_table(scratch_.write("a.npy", bytes)); }

    void expect_one_to_six(const std::string& bytes) {
        const Table array = read(bytes);
        ASSERT_EQ(array.shape_text(), "(2, 3)");
        for (std::size_t i = 0; i < 6; ++i)
            EXPECT_EQ(array.vector_at(array.position, i / 3).at(i % 3), static_cast<double>(i + 1));
    }

    static std::vector<float> six() { return {1, 2, 3, 4, 5, 6}; }

private:
    Scratch scratch_;
};

TEST_F(Npy, EveryWayOfSavingGivesTheSameArray) {
    expect_one_to_six(npy_of("(2, 3)", six()));
    expect_one_to_six(npy_of("(2L, 3L)", std::vector<double>{1, 2, 3, 4, 5, 6}));
    expect_one_to_six(
        npy_bytes(R"({"shape":(2,3,),"fortran_order":False,"descr":"<f4"})", bytes_of(six()), 2));
    expect_one_to_six(npy_bytes("{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3)}",
                                bytes_of(std::vector<float>{1, 4, 2, 5, 3, 6}), 3));
    std::string big_endian(bytes_of(std::vector<double>{6, 5, 4, 3, 2, 1}));
    std::ranges::reverse(big_endian);
    expect_one_to_six(npy_bytes("{'descr': '>f8', 'fortran_order': False, 'shape': (2, 3)}", big_endian));
}

TEST_F(Npy, EveryTruncationIsRefused) {
    const std::string whole = npy_of("(2, 3)", six());
    for (std::size_t size = 0; size < whole.size(); ++size)
        EXPECT_REFUSED(read(whole.substr(0, size)), InputError, "a.npy") << size;
}

TEST_F(Npy, FaultsAreNamed) {
    EXPECT_REFUSED(read(npy_of("(1000000000000, 3)", six())), InputError, "needs 12000000000000 bytes");
    EXPECT_REFUSED(read(npy_of("(1, 3)", six())), InputError, "the file has 24");
    EXPECT_REFUSED(read(npy_of("(9223372036854775807, 4)", six())), InputError, "overflows");
    EXPECT_REFUSED(read(npy_of("(-2, 3)", six())), InputError, "expected a dimension");
    EXPECT_REFUSED(read(npy_of("(2 3)", six())), InputError, "expected ',' or ')'");
    EXPECT_REFUSED(read(npy_bytes("{'descr': '|O', 'fortran_order': False, 'shape': (3,)}", bytes_of(six()))),
                   InputError, "astype");

    EXPECT_REFUSED(read(npy_bytes("{'descr': '<f4', 'shape': (6,)}", bytes_of(six()))), InputError, "lacks");
    EXPECT_REFUSED(read("1,2,3\n4,5,6\n"), InputError, "not an .npy file");
    EXPECT_REFUSED(read("PK\3\4 and so on"), InputError, "zip archive");
    EXPECT_REFUSED(read_table("no-such-file.npy"), InputError, "No such file");
    EXPECT_REFUSED(read_table(".."), InputError, "directory");
}

TEST_F(Npy, NamesAreLatin1BeforeVersion3) {
    const auto name_in = [&](const std::string& name, int version) {
        return names_of(read(npy_bytes(
            "{'descr': [('" + name + "', '|u1')], 'fortran_order': False, 'shape': (1,)}", "a", version)));
    };
    EXPECT_EQ(name_in("\xb5", 1), "µ");
    EXPECT_EQ(name_in("µ", 3), "µ");
}

TEST_F(Npy, Bf16IsNamedWithTheOptionsThatReadIt) {
    const std::string bytes =
        npy_bytes("{'descr': '<V2', 'fortran_order': False, 'shape': (1, 2)}", "\x80\x3f\x20\xc0");
    EXPECT_REFUSED(read(bytes), InputError, "--layout bf16x2 --offset " + std::to_string(bytes.size() - 4));
    EXPECT_EQ(values_of(table_of(bytes, "a.npy", {.layout = "bf16x2", .offset = bytes.size() - 4})),
              (std::vector<double>{1, -2.5}));
}

TEST_F(Npy, AppendedArraysAreFrames) {
    const Scratch scratch;
    const std::string first = npy_of("(2, 3)", six());
    const auto file = Trajectory::open(
        scratch.write("a.npy", first + npy_of("(1, 2)", std::vector{7.0, 8.0}) + first.substr(0, 70)));
    ASSERT_EQ(file->index().frames.size(), 2U);
    EXPECT_EQ(values_of(file->read(1, 0, {})), (std::vector<double>{7, 8}));
    EXPECT_EQ(file->index().remarks.size(), 1U);
}

TEST_F(Npy, AColumnOfIdsIsNotTakenForX) {
    std::vector<double> rows;
    for (int row = 0; row < 10; ++row) rows.insert(rows.end(), {1.0 * row * row, 0.5, 1.5, 2.5});
    const Table table = read(npy_of("(10, 4)", rows));
    EXPECT_EQ(names_of(table), "id x y z");
    EXPECT_TRUE(remarks_on(table, "columns 1,2,3"));
    EXPECT_TRUE(remarks_on(read(npy_of("(2, 20)", rows)), "--transpose"));
}

TEST_F(Npy, FortranOrderOfAnyShapeComesOutInCOrder) {
    std::vector<std::int16_t> numbers(std::size_t{2} * 3 * 4 * 20);
    for (std::size_t i = 0; i < numbers.size(); ++i)
        numbers[i] =
            static_cast<std::int16_t>((i % 2 * 240) + (i / 2 % 3 * 80) + (i / 6 % 4 * 20) + (i / 24));
    const Table table =
        read(npy_bytes("{'descr': '<i2', 'fortran_order': True, 'shape': (2, 3, 4, 20)}", bytes_of(numbers)));
    EXPECT_EQ(table.shape, (std::vector<std::size_t>{2, 3, 4, 20}));
    const std::vector<double> values = values_of(table);
    for (std::size_t i = 0; i < numbers.size(); ++i) ASSERT_EQ(values.at(i), static_cast<double>(i));
}

TEST_F(Npy, ReadsNestedFieldsArraysPaddingAndMixedByteOrders) {
    const std::string row =
        std::string("\x3f\x80\0\0\x40\0\0\0\x40\x40\0\0", 12) + "tagXY" + std::string("\0\xc1\xff\x01", 4);
    const Table table =
        read(npy_bytes("{'descr': [('Pos', '>f4', (3,)), ('tag', '|S3'), ('', '|V2'), (('Title', 'it\\'s'), "
                       "[('h', '<f2'), ('b', '|i1')]), "
                       "('ok', '|b1')], 'fortran_order': False, 'shape': ()}",
                       row));
    EXPECT_EQ(names_of(table), "Pos.0 Pos.1 Pos.2 it's.h it's.b ok");
    EXPECT_EQ(values_of(table), (std::vector<double>{1, 2, 3, -2.5, -1, 1}));
    EXPECT_EQ(table.position.size(), 3U);
    EXPECT_TRUE(remarks_on(table, "left out: tag"));
}

}  // namespace
}  // namespace mote::test
