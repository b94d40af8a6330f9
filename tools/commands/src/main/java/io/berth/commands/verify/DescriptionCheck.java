package io.berth.commands.verify;

import io.berth.api.op.Catalogue;
import io.berth.api.op.Device;

/** Checks those rules for the table and the survey that the runtime lets pass. */
final class DescriptionCheck {
    private static final int ACCELERATOR_SCORE = 100;

    private DescriptionCheck() {}

    static String run(Catalogue catalogue) {
        if (catalogue.version().isBlank()) {
            throw new Violation("it has no version");
        }
        if (catalogue.ops().isEmpty()) {
            throw new Violation("it has no ops");
        }
        if (catalogue.score() >= ACCELERATOR_SCORE
                && catalogue.devices().stream().allMatch(device -> device.type().equals("cpu"))) {
            throw new Violation("its score is " + catalogue.score() + " with no accelerator; on a CPU it is 1 to 99");
        }
        for (Device device : catalogue.devices()) {
            if (device.name().isBlank()) {
                throw new Violation("its device " + device + " has no name");
            }
        }
        return "version %s, score %d, ops: %d, devices: %s"
                .formatted(
                        catalogue.version(), catalogue.score(), catalogue.ops().size(), catalogue.devices());
    }
}
