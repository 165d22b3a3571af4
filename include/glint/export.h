#pragma once

/// What libglint.so offers. All else in it is hidden.
#define GLINT_API __attribute__((visibility("default")))
