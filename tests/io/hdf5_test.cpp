#include <fmt/format.h>
#include <gmock/gmock.h>
#include <hdf5.h>

#include <mote/io/series.hpp>

#include "io/specimens.hpp"
#include "support/machine.hpp"
#include "support/tables.hpp"

namespace mote::test {
namespace {

using ::testing::ElementsAre;

/// Writes an HDF5 file of doubles. Groups are made as the paths need them.
class Hdf5Writer {
public:
    explicit Hdf5Writer(const std::filesystem::path& path)
        : file_(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)) {
        H5Pset_create_intermediate_group(links_, 1);
    }
    Hdf5Writer(const Hdf5Writer&) = delete;
    Hdf5Writer& operator=(const Hdf5Writer&) = delete;
    ~Hdf5Writer() {
        H5Pclose(links_);
        H5Fclose(file_);
    }

    /// Without values, the dataset takes no room in the file.
    void dataset(const std::string& path, const std::vector<hsize_t>& shape,
                 const std::vector<double>& values, hid_t stored = H5T_IEEE_F64BE) const {
        const hid_t space = H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr);
        const hid_t dataset =
            H5Dcreate2(file_, path.c_str(), stored, space, links_, H5P_DEFAULT, H5P_DEFAULT);
        if (!values.empty())
            H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
        H5Dclose(dataset);
        H5Sclose(space);
    }
    void group(const std::string& path) const {
        H5Gclose(H5Gcreate2(file_, path.c_str(), links_, H5P_DEFAULT, H5P_DEFAULT));
    }
    void numbers(const std::string& path, const char* name, const std::vector<double>& values) const {
        attribute(path, name, H5T_NATIVE_DOUBLE, values.size(), values.data());
    }
    void text(const std::string& path, const char* name, const std::string& value) const {
        const hid_t type = H5Tcopy(H5T_C_S1);
        H5Tset_size(type, value.size() + 1);
        attribute(path, name, type, 1, value.c_str());
        H5Tclose(type);
    }

private:
    void attribute(const std::string& path, const char* name, hid_t type, hsize_t count,
                   const void* values) const {
        const hid_t space = H5Screate_simple(1, &count, nullptr);
        const hid_t object = H5Oopen(file_, path.c_str(), H5P_DEFAULT);
        const hid_t attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
        H5Awrite(attribute, type, values);
        H5Aclose(attribute);
        H5Oclose(object);
        H5Sclose(space);
    }

    hid_t file_;
    hid_t links_ = H5Pcreate(H5P_LINK_CREATE);
};

TEST(Hdf5, GadgetSnapshotsHaveASetForEachTypeAcrossTheirFiles) {
    const Scratch scratch;
    for (const int part : {0, 1}) {
        const Hdf5Writer file(scratch / fmt::format("snap_007.{}.hdf5", part));
        file.group("Header");
        file.numbers("Header", "NumFilesPerSnapshot", {2});
        file.numbers("Header", "MassTable", {0, 0.25});
        file.numbers("Header", "BoxSize", {50});
        file.numbers("Header", "Time", {0.5});
        file.dataset("PartType1/Coordinates", {1, 3}, {1.0 + (3 * part), 2.0 + (3 * part), 3.0 + (3 * part)});
        file.dataset("PartType1/ParticleIDs", {1}, {10.0 + part}, H5T_STD_U64LE);
        if (part == 1) file.dataset("PartType4/Coordinates", {1, 3}, {7, 8, 9});
    }
    for (const Series& series : {Series::scan(scratch / "snap_007.0.hdf5"), Series::scan(scratch / "")}) {
        const Table dark = series.read({}, {}, {});
        EXPECT_EQ(names_of(dark), "x y z ParticleIDs Masses");
        EXPECT_THAT(values_of(dark), ElementsAre(1, 2, 3, 10, 0.25, 4, 5, 6, 11, 0.25));
        EXPECT_EQ(dark.time, 0.5);
        EXPECT_EQ(dark.cell, (std::array<double, 12>{0, 0, 0, 50, 0, 0, 0, 50, 0, 0, 0, 50}));
        EXPECT_THAT(positions_of(series.read("PartType4", {}, {})), ElementsAre(7, 8, 9));
    }
    EXPECT_THAT(Series::scan(scratch / "").steps(), ElementsAre(7));
    EXPECT_TRUE(remarks_on(read_table(scratch / "snap_007.1.hdf5"), "one of the 2 files"));
}

TEST(Hdf5, H5mdMatchesElementsByTheirSteps) {
    const Scratch scratch;
    {
        const Hdf5Writer file(scratch / "a.h5");
        file.group("h5md");
        file.dataset("particles/all/position/value", {2, 1, 3}, two_points());
        file.dataset("particles/all/position/step", {}, {50});
        file.numbers("particles/all/position/step", "offset", {100});
        file.dataset("particles/all/position/time", {2}, {0.5, 1.5});
        file.dataset("particles/all/velocity/value", {1, 1, 3}, {7, 8, 9});
        file.dataset("particles/all/velocity/step", {1}, {150});
        file.dataset("particles/all/species", {1}, {3}, H5T_STD_I32LE);
        file.dataset("particles/all/box/edges", {3, 3}, {1, 0, 0, 2, 3, 0, 4, 5, 6});
    }
    const Series series = Series::scan(scratch / "a.h5");
    EXPECT_THAT(values_of(series.read({}, 100, {})), ElementsAre(1, 2, 3, 3));
    const Table second = series.read({}, 150, {});
    EXPECT_THAT(values_of(second), ElementsAre(4, 5, 6, 3, 7, 8, 9));
    EXPECT_EQ(second.time, 1.5);
    EXPECT_EQ(second.cell, (std::array<double, 12>{0, 0, 0, 1, 0, 0, 2, 3, 0, 4, 5, 6}));
}

TEST(Hdf5, H5PartOrdersItsStepsByNumber) {
    const Scratch scratch;
    {
        const Hdf5Writer file(scratch / "a.h5");
        for (const int step : {10, 9}) {
            for (const char* name : {"px", "py", "pz", "x", "y", "z"})
                file.dataset(fmt::format("Step#{}/{}", step, name), {1}, {*name == 'p' ? 0.0 : step});
        }
    }
    const Series series = Series::scan(scratch / "a.h5");
    EXPECT_THAT(series.steps(), ElementsAre(9, 10));
    EXPECT_THAT(positions_of(series.read({}, 10, {})), ElementsAre(10, 10, 10));
}

TEST(Hdf5, OpenPmdAddsOffsetsAndConvertsUnits) {
    const Scratch scratch;
    {
        const Hdf5Writer file(scratch / "a.h5");
        file.text("/", "openPMD", "1.1.0");
        file.text("/", "basePath", "/data/%T/");
        file.text("/", "particlesPath", "particles/");
        const std::string species = "data/40/particles/e/";
        const auto constant = [&](const std::string& name, double value, double unit) {
            file.group(species + name);
            file.numbers(species + name, "value", {value});
            file.numbers(species + name, "shape", {2});
            file.numbers(species + name, "unitSI", {unit});
        };
        file.dataset(species + "position/x", {2}, {2, 4});
        file.numbers(species + "position/x", "unitSI", {0.5});
        constant("positionOffset/x", 1, 100);
        constant("position/y", 3, 1);
        file.dataset(species + "positionOffset/y", {2}, {10, 20}, H5T_STD_I32LE);
        constant("mass", 4, 0.25);
        file.numbers("data/40", "time", {3});
        file.numbers("data/40", "timeUnitSI", {0.5});
    }
    const Table table = Series::scan(scratch / "a.h5").read("e", 40, {});
    EXPECT_EQ(names_of(table), "x y mass");
    EXPECT_THAT(values_of(table), ElementsAre(101, 13, 1, 102, 23, 1));
    EXPECT_EQ(table.time, 1.5);
}

TEST(Hdf5, AnyOtherFileIsAListOfItsDatasets) {
    const Scratch scratch;
    {
        const Hdf5Writer file(scratch / "a.h5");
        file.dataset("a/heat", {2}, {7, 8}, H5T_STD_I16BE);
        file.dataset("a/xyz", {2, 3}, two_points(), H5T_IEEE_F32LE);
        file.dataset("vast", {hsize_t{1} << 44}, {});
    }
    const Series series = Series::scan(scratch / "a.h5");
    EXPECT_EQ(positions_of(series.read({}, {}, {})), two_points());
    EXPECT_THAT(values_of(series.read("a/heat", {}, {})), ElementsAre(7, 8));
    EXPECT_REFUSED(series.read("vast", {}, {}), AllocationError, "128 TiB");
    EXPECT_THAT(values_of(Series::scan(scratch / "a.h5", {.time_axis = 0}).read({}, 1, {})),
                ElementsAre(4, 5, 6));
    EXPECT_REFUSED(table_of(read_file(scratch / "a.h5").substr(0, 1000)), InputError, "truncated file");
}

}  // namespace
}  // namespace mote::test
