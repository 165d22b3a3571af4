// Results as the text of a file.
#pragma once

#include "regression/results.h"

namespace glint {

std::string json_report(const std::string& name_a, const std::string& name_b, const Comparison& comparison);
std::string json_report(const SuiteResult& suite);

std::string junit_report(const SuiteResult& suite);

/// Short enough for a comment on a pull request.
std::string markdown_report(const SuiteResult& suite);

/// One page that needs no other file and no network.
std::string html_report(const SuiteResult& suite);

/// The attributes from which that page's script draws a test. There is no `comparison` without a `reference`.
std::string pack_pictures(const Image* reference, const Image& render, const Comparison* comparison);

/// The text, safe in an element or a quoted attribute of XML or HTML. What XML cannot hold becomes U+FFFD.
std::string escape_markup(std::string_view text);
/// The same without the escapes, and with U+FFFD for the end of a line too.
std::string as_one_legal_line(std::string_view text);

}  // namespace glint
