package io.berth.impl.differential;

import io.berth.api.Lease;
import io.berth.api.bind.CLong;
import io.berth.api.bind.NullAllowed;
import io.berth.api.bind.Pointer;
import io.berth.api.bind.Retained;
import io.berth.api.bind.SizeT;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A pipeline of plug-ins that register types with the library, and call Java from the pipeline's thread. */
final class GStreamer implements Questions {
    interface C {
        interface Handoff {
            void accept(Pointer sink, Pointer buffer, Pointer pad, Pointer unused);
        }

        int g_setenv(String name, String value, int overwrite);

        void gst_init(@NullAllowed Pointer count, @NullAllowed Pointer arguments);

        void gst_version(int[] major, int[] minor, int[] micro, int[] nano);

        Pointer gst_parse_launch(String description, @NullAllowed Pointer error);

        Pointer gst_bin_get_by_name(Pointer bin, String name);

        @CLong
        long g_signal_connect_data(
                Pointer object,
                String signal,
                @Retained Handoff handler,
                @NullAllowed Pointer unused,
                @NullAllowed Pointer destroy,
                int flags);

        @SizeT
        long gst_buffer_get_size(Pointer buffer);

        int gst_element_set_state(Pointer element, int state);

        Pointer gst_element_get_bus(Pointer element);

        Pointer gst_bus_timed_pop_filtered(Pointer bus, long nanos, int types);

        void gst_mini_object_unref(Pointer message);

        void gst_object_unref(Pointer object);
    }

    private static final int STOPPED = 1;
    private static final int PLAYING = 4;
    private static final int END_OR_ERROR = 3;
    private static final long FOR_EVER = -1;

    @Override
    public void start(Lease lease, Path scratch) {
        C c = lease.bind(C.class);
        // It would otherwise keep its list of plug-ins in the user's home.
        c.g_setenv("GST_REGISTRY", scratch.resolve("registry").toString(), 1);
        c.gst_init(null, null);
    }

    @Override
    public List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        int[][] version = new int[4][1];
        c.gst_version(version[0], version[1], version[2], version[3]);
        List<Object> answers = Collections.synchronizedList(new ArrayList<>());
        answers.add(version[0][0] + "." + version[1][0] + "." + version[2][0]);
        Pointer pipeline = c.gst_parse_launch(
                "fakesrc num-buffers=3 sizetype=fixed sizemax=42 ! queue ! fakesink name=end signal-handoffs=true",
                null);
        Pointer end = c.gst_bin_get_by_name(pipeline, "end");
        c.g_signal_connect_data(
                end,
                "handoff",
                (sink, buffer, pad, unused) -> answers.add(c.gst_buffer_get_size(buffer)),
                null,
                null,
                0);
        c.gst_element_set_state(pipeline, PLAYING);
        Pointer bus = c.gst_element_get_bus(pipeline);
        c.gst_mini_object_unref(c.gst_bus_timed_pop_filtered(bus, FOR_EVER, END_OR_ERROR));
        answers.add(c.gst_element_set_state(pipeline, STOPPED));
        List.of(bus, end, pipeline).forEach(c::gst_object_unref);
        return answers;
    }
}
