/* Asks what GStreamer.java asks. Its headers need many more packages, so the functions are declared here. */
#include <stdint.h>
#include <stdio.h>

enum { STOPPED = 1, PLAYING = 4, END_OR_ERROR = 3 };

int g_setenv(const char *name, const char *value, int overwrite);
void gst_init(int *count, char ***arguments);
void gst_version(unsigned *major, unsigned *minor, unsigned *micro, unsigned *nano);
void *gst_parse_launch(const char *description, void *error);
void *gst_bin_get_by_name(void *bin, const char *name);
unsigned long g_signal_connect_data(void *object, const char *signal, void (*handler)(void *, void *, void *, void *),
                                    void *unused, void *destroy, int flags);
size_t gst_buffer_get_size(void *buffer);
int gst_element_set_state(void *element, int state);
void *gst_element_get_bus(void *element);
void *gst_bus_timed_pop_filtered(void *bus, uint64_t nanos, int types);

static void handoff(void *sink, void *buffer, void *pad, void *unused) {
    (void)sink, (void)pad, (void)unused;
    printf("%zu\n", gst_buffer_get_size(buffer));
}

int main(void) {
    g_setenv("GST_REGISTRY", "./registry-of-c", 1);
    gst_init(NULL, NULL);
    unsigned major, minor, micro, nano;
    gst_version(&major, &minor, &micro, &nano);
    printf("%u.%u.%u\n", major, minor, micro);
    void *pipeline =
        gst_parse_launch("fakesrc num-buffers=3 sizetype=fixed sizemax=42 ! queue ! fakesink name=end signal-handoffs=true", NULL);
    g_signal_connect_data(gst_bin_get_by_name(pipeline, "end"), "handoff", handoff, NULL, NULL, 0);
    gst_element_set_state(pipeline, PLAYING);
    gst_bus_timed_pop_filtered(gst_element_get_bus(pipeline), UINT64_MAX, END_OR_ERROR);
    printf("%d\n", gst_element_set_state(pipeline, STOPPED));
}
