"""Can decision trees and random forests be trusted to estimate probabilities?"""
