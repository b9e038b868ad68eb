#!/bin/sh
# sbatch job.sh TRAIN TEST FOLDER: fits a logistic regression on every node, and scores it.
#SBATCH --job-name=pessimax
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --cpus-per-task=4
#SBATCH --time=00:10:00

set -eu
train=$1 test=$2 folder=$3

# mpirun starts a rank for each of Slurm's tasks. Unbound, those of a node divide its cores.
spread() {
    tool=$1
    shift
    mpirun --bind-to none "$tool" --mpi "$@"
}

# Results go by -o, since mpirun would not report a failure to write its standard output.
spread glm-train --stats "$folder/stats.csv" -o "$folder/model" "$train"
spread model-apply -o "$folder/predicted.csv" "$folder/model" "$test"
model-score -o "$folder/score.csv" "$folder/predicted.csv"
