// A C++11 program that uses <mote/watch.h>, and checks the layouts that it deduces.
#include <complex>
#include <iostream>

#include <mote/watch.h>

// NOLINTBEGIN(modernize-*): this is C++11
struct Float3 {
    float x, y, z;
};
enum class Phase : short { solid = 0, liquid = 1000 };
struct Body {
    bool is_fixed;
    Float3 position;
    double mass;
    Phase phase;
    std::array<std::complex<float>, 2> wave;
    long not_listed;
};
MOTE_WATCH_LAYOUT(Body, mass, position, is_fixed, phase, wave);

namespace {

template <class T>
bool has_layout(const std::string& right) {
    if (mote_watch_layout<T>() != right) std::cerr << mote_watch_layout<T>() << " is not " << right << '\n';
    return mote_watch_layout<T>() == right;
}

}  // namespace

int main() {
    const bool are_right =
        has_layout<double>(":f64,") && has_layout<unsigned char>(":u8,") &&
        has_layout<int[2]>("0:i32,1:i32,") && has_layout<Float3>("x:f32,y:f32,z:f32,") &&
        has_layout<Body>(
            "is_fixed:u8,_:u8[3],position.x:f32,position.y:f32,position.z:f32,mass:f64,phase:i16,_:u8[2],"
            "wave.0.re:f32,wave.0.im:f32,wave.1.re:f32,wave.1.im:f32,_:u8[12],");
    const std::array<Body, 5> bodies{};
    const double energy = 1;
    const bool are_watched = mote_watch("bodies", bodies.data(), bodies.size()) == MOTE_OK &&
                             mote_watch("energy", &energy, 1) == MOTE_OK;
    return are_right && are_watched ? mote_flush() : 1;
}
// NOLINTEND(modernize-*)
