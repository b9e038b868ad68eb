# shellcheck shell=bash disable=SC2154 # tap.sh sets root, build and beam
# Small jobs that between them use every tool and every kind of input, after tap.sh.

# Each runs in a folder of its own, beside the inputs. Its other outputs are files there.
all_jobs() {
    cat <<'JOBS'
mcou-sample -p ../beam.mcou -n 9
mcou-sample --method lhs -n 9 a=0.5:1.5 --excel
mcou-minimax -p ../beam.mcou -z ../z.csv --witness ../designs.csv
mcou-minimax -p ../hill.mcou --certify ../x.csv
mcou-minimax -p ../hill.mcou -z ../loads.csv --measure cvar:0.5 --weight chance ../x.csv
mcou-minimax -p ../policies.mcou --over sea,growth --weight chance ../outcomes.csv
mcou-minimax -p ../rig.mcou -z ../loads.csv --exec 'sed 1s/load/y/' ../x.csv
mcou-minimax -p ../rig.mcou --nominal --exec-each 'cat deck' --exec-template ../deck ../x.csv
mcou-minimax -p ../rig.mcou -z ../loads.csv --exec 'sed 1s/load/y/' --exec-log ../log.csv ../x.csv
mcou-pareto --rank --fitness --keep 5 ../judged.csv
mcou-pareto --by sea --best ../outcomes.csv
mcou-breed -p ../beam.mcou ../judged.csv
mcou-evolve -p ../beam.mcou -z ../z.csv -n 8 -g 2 --init ../designs.csv --history history
mcou-evolve -p ../hill.mcou -n 8 -g 2 --checkpoint saved
mcou-quality --true-front ../outcomes.csv --by sea ../outcomes.csv
mcou-plot --svg --color policy --facet sea ../outcomes.csv
mcou-plot --kind parallel ../outcomes.csv
model-split --stratify class --train - --test test ../flowers.csv
svm-smo --probability ../flowers.csv
svm-smo --kernel linear --libsvm-model libsvm ../sparse.txt
mlp-train --hidden 3 --epochs 2 --perturb ../gains.csv --history history ../flowers.csv
mlp-train --hidden 3 --method hybrid --population 4 --generations 2 --front front ../flowers.csv
glm-train --lambda 0.1 --alpha 0.5 ../flowers.csv
glm-train -y petal_width ../flowers.csv
forest-train --trees 3 ../flowers.csv
knn-train -k 3 ../flowers.csv
kmeans-train -k 3 --restarts 2 ../flowers.csv
pca-train -k 2 ../flowers.csv
umap-train --neighbors 5 --epochs 5 ../flowers.csv
model-cv -k 2 --grid cost=0.5,2 --refit best ../flowers.csv -- svm-smo
model-apply --probability --perturb ../gains.csv ../svm.model ../flowers.csv
model-apply ../libsvm-3.37.model ../libsvm-3.37.input
model-apply ../mlp-1-front.model ../mlp-1-front.input
model-apply ../glm-1-classes.model ../glm-1-classes.input
model-apply ../forest-1-classes.model ../forest-1-classes.input
model-apply ../knn-1-classifier.model ../knn-1-classifier.input
model-apply ../kmeans-1.model ../flowers.csv
model-apply ../pca-1.model ../flowers.csv
model-apply ../umap-1.model ../umap-1.input
model-score ../predicted.csv
fcnf-generate --nodes 3 --periods 3
fcnf-generate --lanes ../lanes.csv --supplies ../supplies.csv
bpso-fcnf --method bpso --iterations 2 ../network-1.csv --supplies ../network-1-supplies.csv -z ../network-1-scenarios.csv --shortage 9.5 --unmet unmet
bpso-fcnf --iterations 2 ../network-1.csv
bpso-fcnf --method exact ../network-1.csv
bpso-fcnf --iterations 2 ../network.lp
bpso-serve --listen 127.0.0.1:0 --wait 0 --time 0.01 ../network-1.csv
JOBS
}

# Those whose tool is in this build, and that match $JOBS if that is set.
built_jobs() {
    local job
    all_jobs | grep -E -- "${JOBS-}" | while read -r job; do
        [[ ! -x $build/cmd/${job%% *} ]] || rows "$job"
    done
}

make_inputs() {
    cp "$beam" "$root"/samples/policies/{outcomes.csv,policies.mcou} "$root"/tests/formats/* \
        "$root"/samples/salt/{lanes,supplies}.csv .
    awk 'NR % 5 == 1' "$root/samples/iris/iris.csv" >flowers.csv
    rows 'var x in [0.5, 2]' 'uncertain load in [0.25, 1.5]' | tee hill.mcou >rig.mcou
    rows 'minimize f = x * load - load^2' 'maximize g = x + 0.5' >>hill.mcou
    rows 'output y' 'minimize f = x * y' >>rig.mcou
    rows 'y = {load:8.3f}' >deck
    rows x 0.75 1.5 >x.csv
    rows load,chance 0.25,0.5 1.25,0.125 >loads.csv
    rows scenario,gain,offset plain,1,0 worn,0.75,0.5 >gains.csv
    rows '+1 1:0.5 3:1' '-1 2:1.5' '+1 1:2.25' '-1 2:0.25 3:-1' >sparse.txt
    mcou-sample -p beam.mcou --uncertain -n 4 >z.csv
    mcou-sample -p beam.mcou -n 8 | tee designs.csv | mcou-minimax -p beam.mcou -z z.csv >judged.csv
    mcou-minimax -p rig.mcou -z loads.csv --exec 'sed 1s/load/y/' --exec-log log.csv x.csv >/dev/null
    svm-smo -q --probability flowers.csv | tee svm.model |
        model-apply --probability - flowers.csv >predicted.csv
    [[ ! -x $build/cmd/bpso-fcnf ]] || bpso-fcnf -q network-1.csv --export network.lp
}
