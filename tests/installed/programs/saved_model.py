"""saved_model.py write|read|serve FOLDER: prints a trained model's predictions as JSON."""

import json
import sys

import numpy as np
import tensorflow as tf

action, folder = sys.argv[1:]
words = np.random.default_rng(0).integers(0, 50, (32, 9))
if action == "write":
    layers = tf.keras.layers
    model = tf.keras.Sequential([layers.Embedding(50, 8), layers.Conv1D(8, 3), layers.LSTM(6), layers.Dense(1)])
    model.compile("adam", "mse")
    model.fit(words, words[:, 0], epochs=3, verbose=0)
    model.save(folder)
    predictions = model.predict(words, verbose=0)
elif action == "read":
    predictions = tf.keras.models.load_model(folder).predict(words, verbose=0)
else:
    predictions = tf.saved_model.load(folder)(words.astype(np.float32)).numpy()
print(json.dumps(predictions.tolist()))
