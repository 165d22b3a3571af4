// Reads JPEG with libjpeg-turbo. It steps over stray bytes, as other programs do, where stb gives up.
// clang-format off: jpeglib.h needs FILE, and jerror.h its configuration.
#include <cstdio>
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include <algorithm>

#include "image/codecs.h"

namespace glint {
namespace {

/// Errors are thrown through the library, which holds nothing that `jpeg_destroy` does not free.
class Decoder {
public:
    Decoder() {
        info_.err = jpeg_std_error(&errors_);
        info_.client_data = this;
        errors_.error_exit = [](j_common_ptr info) { of(info).fail(); };
        errors_.emit_message = [](j_common_ptr info, int level) {
            if (level < 0) of(info).judge_warning();
        };
        jpeg_create_decompress(&info_);
        progress_.progress_monitor = [](j_common_ptr info) {
            constexpr int kMostScans = 500;  // Each may take a few bytes and a pass over the whole image.
            if (of(info).info_.input_scan_number > kMostScans) throw InputError("over the limit of 500 JPEG scans");
        };
        info_.progress = &progress_;
    }
    ~Decoder() { jpeg_destroy_decompress(&info_); }
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;

    Bitmap decode(std::string_view bytes) {
        jpeg_mem_src(&info_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
        jpeg_read_header(&info_, TRUE);
        check_image_size(info_.image_width, info_.image_height, info_.num_components);
        if (!info_.arith_code) check_density(info_.image_width, info_.image_height, bytes.size());
        if (info_.out_color_space == JCS_UNKNOWN) throw InputError("the JPEG image is not grey, RGB or CMYK");
        const bool is_unusual = info_.arith_code || info_.dc_huff_tbl_ptrs[0] == nullptr ||
                                (info_.num_components == 4 && !info_.saw_Adobe_marker);
        // With several scans, two bytes a sample are kept until the last.
        const uint64_t samples = uint64_t{info_.image_width} * info_.image_height * info_.num_components;
        Bitmap bitmap = needing_memory(samples * (jpeg_has_multiple_scans(&info_) ? 3 : 1), [&] { return pixels(); });
        bitmap.mended = is_unusual || forgiven_;
        return bitmap;
    }

private:
    static Decoder& of(j_common_ptr info) { return *static_cast<Decoder*>(info->client_data); }

    [[noreturn]] void fail() {
        if (errors_.msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
        if (ran_out_) throw truncated_file();
        char message[JMSG_LENGTH_MAX];
        errors_.format_message(reinterpret_cast<j_common_ptr>(&info_), message);
        throw InputError(std::string("cannot decode the JPEG image: ") + message);
    }

    /// The library only warns of lost pixels, and paints them grey.
    void judge_warning() {
        switch (errors_.msg_code) {
            case JWRN_JPEG_EOF: ran_out_ = true; break;
            case JWRN_HIT_MARKER:
                // Some encoders end their last block early, and then close the file as they should.
                if (ran_out_ || info_.input_iMCU_row + 1 < info_.total_iMCU_rows) throw truncated_file();
                break;
            case JWRN_MUST_RESYNC:
            case JWRN_HUFF_BAD_CODE:
            case JWRN_ARITH_BAD_CODE: fail();
            default: break;
        }
        forgiven_ = true;
    }

    /// Whether a file without its closing marker can be seen to lack nothing else.
    bool is_whole() {
        if (info_.arith_code) return false;  // Such data may end early on purpose.
        if (!info_.progressive_mode) return info_.input_scan_number == 1 && !jpeg_has_multiple_scans(&info_);
        return std::all_of(info_.coef_bits, info_.coef_bits + info_.num_components,
                           [](const auto& missing_bits) { return std::ranges::count(missing_bits, 0) == DCTSIZE2; });
    }

    Bitmap pixels() {
        jpeg_start_decompress(&info_);
        const bool is_cmyk = info_.out_color_space == JCS_CMYK;
        Bitmap bitmap = allocate_bitmap(info_.output_width, info_.output_height, is_cmyk ? 3 : info_.output_components,
                                        SampleType::U8);
        std::vector<uint8_t> inks(is_cmyk ? size_t{4} * bitmap.width : 0);
        for (size_t y = 0; y < bitmap.height; ++y) {
            uint8_t* row = &bitmap.bytes[y * bitmap.width * bitmap.channels];
            uint8_t* target = is_cmyk ? inks.data() : row;
            jpeg_read_scanlines(&info_, &target, 1);
            // Adobe stores 255 for no ink, and other writers follow it.
            for (size_t x = 0; x < inks.size() / 4; ++x) {
                for (size_t c = 0; c < 3; ++c)
                    row[3 * x + c] = uint8_t((inks[4 * x + c] * inks[4 * x + 3] + 127) / 255);
            }
        }
        if (ran_out_ && !is_whole()) throw truncated_file();
        // Whatever follows the last pixel does no harm, so it is not read.
        const std::string_view rest(reinterpret_cast<const char*>(info_.src->next_input_byte),
                                    info_.src->bytes_in_buffer);
        forgiven_ |= !jpeg_input_complete(&info_) && info_.unread_marker != JPEG_EOI && !rest.starts_with("\xFF\xD9");
        return bitmap;
    }

    jpeg_decompress_struct info_{};
    jpeg_error_mgr errors_{};
    jpeg_progress_mgr progress_{};
    bool ran_out_ = false;   ///< The file ended before its closing marker.
    bool forgiven_ = false;  ///< It has a flaw that costs no pixels.
};

}  // namespace

bool is_jpeg(std::string_view bytes) { return bytes.starts_with("\xFF\xD8"); }

Bitmap decode_jpeg(std::string_view bytes) { return Decoder().decode(bytes); }

}  // namespace glint
