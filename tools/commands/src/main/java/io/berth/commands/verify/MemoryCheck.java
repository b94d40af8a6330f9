package io.berth.commands.verify;

import io.berth.api.op.DataType;
import io.berth.api.op.Tensor;
import io.berth.commands.verify.Sample.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** Checks the memory functions of each device. */
final class MemoryCheck {
    private static final List<Integer> SIZES = List.of(0, 1, 3, 64, 64, 4099, (1 << 20) + 1);

    private MemoryCheck() {}

    static String run(Caller mainMemory) {
        List<Caller> devices = mainMemory.onDevices();
        if (devices.isEmpty()) {
            throw new Inapplicable("no device has memory of its own");
        }
        devices.forEach(device -> device.guarded("copying", () -> roundTrip(device)));
        return SIZES.size() + " tensors came back unchanged from each device";
    }

    static Sample noise(int bytes, int seed) {
        byte[] content = new byte[bytes];
        new Random(seed).nextBytes(content);
        return new Sample(new Form(DataType.UINT8, List.of((long) bytes)), content);
    }

    /** All are on the device before any is read, so that allocations which overlap show. */
    private static int roundTrip(Caller device) {
        List<Sample> sent = new ArrayList<>();
        List<Tensor> resident = new ArrayList<>();
        try {
            for (int bytes : SIZES) {
                Sample sample = noise(bytes, sent.size());
                sent.add(sample);
                resident.add(device.place(sample));
            }
            for (int i = 0; i < sent.size(); i++) {
                Optional<String> difference = Sample.of(resident.get(i)).difference(sent.get(i));
                if (difference.isPresent()) {
                    throw new Violation(device.describe(sent.get(i).form()), "came back changed: " + difference.get());
                }
            }
            return sent.size();
        } finally {
            resident.forEach(Tensor::close);
        }
    }
}
