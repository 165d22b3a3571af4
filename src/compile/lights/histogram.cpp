#include "compile/lights/histogram.h"

#include <numeric>

namespace glint {

double fill_histogram(std::span<const double> weights, HistogramBin* bins) {
    const auto count = uint32_t(weights.size());
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    double sum = 0;
    for (uint32_t bin = 0; bin < count; ++bin) {
        bins[bin].cumulative = total > 0 ? float(sum / total) : float(bin > 0);
        sum += weights[bin];
    }
    bins[count].cumulative = 1;
    for (uint32_t guide = 0, bin = 0; guide <= count; ++guide) {
        while (bin + 1 < count && bins[bin + 1].cumulative <= float(guide) / float(count)) ++bin;
        bins[guide].guide = bin;
    }
    return total;
}

}  // namespace glint
