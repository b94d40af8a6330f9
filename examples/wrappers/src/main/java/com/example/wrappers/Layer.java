package com.example.wrappers;

import com.example.wrappers.ops.CpuOps;
import com.example.wrappers.ops.ReduceSumOptions;
import io.berth.api.BackendProvider;
import io.berth.api.op.Tensor;
import java.util.Arrays;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Runs one layer of a network on two samples, and prints each unit's total. */
@Component
public final class Layer {
    @Activate
    public Layer(@Reference(target = "(name=cpu)") BackendProvider provider) {
        CpuOps cpu = new CpuOps(provider);
        try (Tensor samples = cpu.tensors().of(new float[] {1, 2, 3, 4}, 2, 2);
                Tensor weights = cpu.tensors().of(new float[] {1, 2, 1, -1.25f}, 2, 2);
                Tensor sums = cpu.matmul(samples, weights);
                Tensor active = cpu.relu(sums);
                Tensor totals = cpu.reduceSum(active, new ReduceSumOptions().axis(0))) {
            System.out.println("totals " + Arrays.toString(totals.toFloats()));
        }
    }
}
