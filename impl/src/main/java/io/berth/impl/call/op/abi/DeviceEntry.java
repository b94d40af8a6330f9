package io.berth.impl.call.op.abi;

import io.berth.api.op.Device;

/** One device of a survey, with its index there and its DLPack type. */
record DeviceEntry(int index, int type, Device device) {
    /** Where the ops of a backend without devices run. */
    static final DeviceEntry CPU = new DeviceEntry(0, Header.DEVICE_CPU, new Device("cpu", 0, "", 0));

    boolean isCpu() {
        return type == Header.DEVICE_CPU;
    }
}
