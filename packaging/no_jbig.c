/* Debian's libtiff links JBIG-KIT, which is under the GPL. The tarball and the wheel carry this in its place, so
 * libtiff reports an error for the scanners' one-bit compression of that name, and reads all else. */
enum { kUnimplemented = 7 << 4 };

int jbg_dec_in(void) { return kUnimplemented; }
int jbg_newlen(void) { return kUnimplemented; }
const char* jbg_strerror(void) { return "this build of glint reads no JBIG"; }
unsigned long jbg_dec_getsize(void) { return 0; }
unsigned char* jbg_dec_getimage(void) { return 0; }
void jbg_dec_init(void) {}
void jbg_dec_free(void) {}
void jbg_enc_init(void) {}
void jbg_enc_out(void) {}
void jbg_enc_free(void) {}
