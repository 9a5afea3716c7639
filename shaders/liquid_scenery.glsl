// What a ray sees when it meets no liquid: the sky, the floor, the ball and the moving wall. It needs liquid.glsl.

layout(std430, binding = 4) readonly buffer Caustics { uint caustics[]; };

const vec3 sun = normalize(vec3(-0.5, 0.72, -0.3));
const vec3 sunlight = vec3(1.25, 1.12, 0.92);
const vec3 skylight = vec3(0.26, 0.34, 0.48);
const vec3 horizon = vec3(0.5, 0.64, 0.84);

float hash(vec3 cell) {
    uvec3 bits = uvec3(ivec3(cell)) * uvec3(1597334673u, 3812015801u, 2798796415u);
    return float((bits.x ^ bits.y ^ bits.z) * 1597334673u) / 4294967296.0;
}

// Returns smooth noise from 0 to 1, which varies over a distance of 1.
float value_noise(vec3 place) {
    vec3 cell = floor(place);
    vec3 share = smoothstep(0.0, 1.0, place - cell);
    vec2 step = vec2(0.0, 1.0);
    vec4 along_x = mix(vec4(hash(cell), hash(cell + step.xyx), hash(cell + step.xxy), hash(cell + step.xyy)),
                       vec4(hash(cell + step.yxx), hash(cell + step.yyx), hash(cell + step.yxy), hash(cell + 1.0)), share.x);
    vec2 along_y = mix(along_x.xz, along_x.yw, share.y);
    return mix(along_y.x, along_y.y, share.z);
}

vec3 sky(vec3 direction) {
    float height = max(direction.y, 0.0);
    vec3 colour = mix(horizon, vec3(0.1, 0.26, 0.66), 1.0 - exp(-3.5 * height));
    vec3 place = vec3(direction.xz / (height + 0.22), 0.5);
    float cloud = 0.6 * value_noise(place * vec3(1.6, 1.6, 1.0)) + 0.4 * value_noise(place * vec3(4.3, 4.3, 1.0));
    colour = mix(colour, vec3(1.5), smoothstep(0.52, 0.85, cloud) * smoothstep(0.0, 0.18, height));
    float toward_sun = max(dot(direction, sun), 0.0);
    return colour + sunlight * (0.8 * pow(toward_sun, 12.0) + 40.0 * pow(toward_sun, 350.0));
}

// Returns the distance at which a ray meets the ball, or a huge one.
float distance_to_ball(vec3 origin, vec3 direction) {
    vec3 to_centre = ball.xyz - origin;
    float along = dot(to_centre, direction);
    vec3 miss = to_centre - direction * along;
    float half_chord = ball.w * ball.w - dot(miss, miss);
    return half_chord > 0.0 && along * along > half_chord && along > 0.0 ? along - sqrt(half_chord) : 1e30;
}

// Returns the length of a ray's path through the liquid, as a share of the scene's radius.
float thickness_along(vec3 origin, vec3 direction, vec2 span) {
    const int steps = 20;
    if (span.x >= span.y) return 0.0;
    float step = (span.y - span.x) / float(steps);
    float sum = 0.0;
    for (int i = 0; i < steps; ++i) sum += coarse_at(origin + direction * (span.x + (float(i) + 0.5) * step));
    return sum * per_full_voxel() * step / scale;
}

// Returns the share of the sunlight that reaches a place, past the liquid and the ball.
vec3 sun_at(vec3 place) {
    float thickness = thickness_along(place, sun, span_in_grid(place, sun));
    vec3 light = exp(-0.6 * absorption.rgb * thickness) * mix(0.62, 1.0, exp(-40.0 * thickness));
    vec3 to_centre = ball.xyz - place;
    float along = dot(to_centre, sun);
    if (ball.w > 0.0 && along > 0.0) light *= smoothstep(0.88, 1.1, length(to_centre - sun * along) / ball.w);
    return light;
}

float caustics_at(vec2 place) {
    vec2 in_cells = (place - low.xz) / voxel.xz - 0.5;
    ivec2 nearest = ivec2(round(in_cells));
    float sum = 0.0;
    for (int i = 0; i < 9; ++i) {
        ivec2 at = nearest + ivec2(i % 3, i / 3) - 1;
        vec2 away = abs(in_cells - vec2(at));
        vec2 shares = mix(0.75 - away * away, 0.5 * (1.5 - away) * (1.5 - away), step(0.5, away)); // a quadratic spline
        at = clamp(at, ivec2(0), sides.xz - 1);
        sum += shares.x * shares.y * float(caustics[at.x + sides.x * at.y]);
    }
    return min(sum / weight_unit, 4.0);
}

// `blur` is the width of the ray where it lands, which smooths the seams of the tiles.
vec3 floor_colour(vec3 place, float blur) {
    bool is_in_tank = all(greaterThan(place.xz, low.xz)) && all(lessThan(place.xz, high.xz));
    float tile = (is_in_tank ? 0.085 : 0.34) * scale;
    vec2 in_tiles = (place.xz - low.xz) / tile;
    vec2 from_seam = abs(fract(in_tiles + 0.5) - 0.5) * tile;
    float width = max(0.0025 * scale, blur);
    float seam = (1.0 - smoothstep(0.0, width, min(from_seam.x, from_seam.y))) * 0.0025 * scale / width;
    float shade = 1.0 + 0.12 * (hash(vec3(floor(in_tiles), 0.0)) - 0.5) * exp(-4.0 * blur / tile);
    vec3 paint = (is_in_tank ? vec3(0.66, 0.64, 0.56) : vec3(0.05, 0.058, 0.078)) * shade * (1.0 - 0.6 * seam);
    if (background.w > 0.0 && !is_in_tank) return background.rgb * mix(sun_at(place), vec3(1.0), 0.6);
    return paint * (skylight + sunlight * sun.y * sun_at(place) * (is_in_tank ? caustics_at(place.xz) : 1.0));
}

vec3 ball_colour(vec3 place, vec3 direction) {
    vec3 normal = (place - ball.xyz) / ball.w;
    vec3 paint = mix(vec3(0.85), vec3(0.8, 0.1, 0.04), smoothstep(0.012, -0.012, abs(abs(normal.y - 0.35) - 0.32) - 0.15));
    vec3 lit = paint * (skylight * (1.1 + 0.5 * normal.y) + sunlight * max(dot(normal, sun), 0.0) * sun_at(ball.xyz + normal * ball.w * 1.12));
    return mix(lit, sky(reflect(direction, normal)), 0.04 + 0.5 * pow(1.0 + min(dot(direction, normal), 0.0), 5.0));
}

// The moving wall is a slab, of which this is the lowest and the highest corner.
vec3 wall_low() { return vec3(wall - 0.03 * scale, low.yz); }
vec3 wall_high() { return vec3(wall, mix(low.y, high.y, 0.62), high.z); }

float distance_to_wall(vec3 origin, vec3 direction, out vec3 normal) {
    vec3 a = (wall_low() - origin) / direction;
    vec3 b = (wall_high() - origin) / direction;
    vec3 enter = min(a, b);
    vec3 leave = max(a, b);
    float distance = max(enter.x, max(enter.y, enter.z));
    normal = -sign(direction) * step(distance, enter);
    return wall >= low.x && distance > 0.0 && distance < min(leave.x, min(leave.y, leave.z)) ? distance : 1e30;
}

// Returns the distance to the nearest thing that is not liquid, or a huge one. From below, the floor is not there.
float distance_to_scenery(vec3 origin, vec3 direction) {
    vec3 normal;
    float to_floor = direction.y < 0.0 && origin.y >= absorption.w ? (absorption.w - origin.y) / direction.y : 1e30;
    return min(to_floor, min(distance_to_ball(origin, direction), distance_to_wall(origin, direction, normal)));
}

// `blur` is the ray's width at its origin, and `spread` is how that grows with the distance.
vec3 scenery(vec3 origin, vec3 direction, float blur, float spread) {
    float distance = distance_to_scenery(origin, direction);
    if (distance > 1e29) return sky(direction);
    vec3 place = origin + direction * distance;
    if (distance >= distance_to_ball(origin, direction)) return ball_colour(place, direction);
    vec3 normal;
    if (distance >= distance_to_wall(origin, direction, normal))
        return vec3(0.42, 0.45, 0.5) * (skylight * 1.5 + sunlight * max(dot(normal, sun), 0.0));
    vec3 colour = floor_colour(place, (blur + spread * distance) / sqrt(-direction.y));
    if (background.w > 0.0) return colour;
    float away = length(place.xz - 0.5 * (low.xz + high.xz)) / (26.0 * scale);
    return mix(horizon, colour, exp(-away * sqrt(away)));
}
