// Drops a ball on a floor, renders it to boxes.png, and prints where it is in the picture.
#include <glint/glint.h>

#include <iostream>

int main() try {
    glint::Scene scene;
    scene.add_mesh({.vertices = {-4, 0, -4, -4, 0, 4, 4, 0, 4, 4, 0, -4}, .faces = {0, 1, 2, 3}, .corners = 4});
    glint::Object ball = scene.add_object({{"shape", "sphere"},
                                           {"position", {0, 5, 0}},
                                           {"label", "ball"},
                                           {"material", glint::Keys{{"metal", "gold"}}}});
    ball.drop();
    scene.set_camera({{"position", {0, 1, 6}}, {"look_at", {0, 1, 0}}});

    const glint::Frame frame = glint::render(scene, {{"size", {160, 120}}, {"spp", 16}, {"aov", "instance"}});
    frame.save("boxes.png");
    const auto [x, y, width, height] = frame.boxes().at(ball.id());
    std::cout << "ball: " << x << ' ' << y << ' ' << width << ' ' << height << '\n';
} catch (const glint::InputError& error) {
    std::cerr << error.what() << '\n';
    return 2;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 3;
}
